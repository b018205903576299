"""Tells those who follow a tournament where to be, and that its bracket has changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.refusal import Refusal
from engine.tournament import Event
from race_server.protocol.tournament import TournamentChanged
from race_server.tournaments.tournament_type import TournamentAggregate
from race_server.tournaments.views import Directions
from race_server.transport.push_queue import Parcel, PushQueue
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer

# Milliseconds between pushes that only say that the bracket has changed.
_CALM = 1_000


@dataclass
class _Follower:
    player: str
    told: TournamentChanged


class TournamentBroadcaster:
    """Pushes what differs from each follower's last push, so a lost log tail needs no resync."""

    def __init__(self, aggregate: TournamentAggregate, writer: Writer) -> None:
        self.followers: dict[Subscriber, _Follower] = {}
        self._aggregate = aggregate
        self._queue = PushQueue(writer)
        self._changed = self._held_back = False
        self._calm_until = 0

    def happened(self, _: Sequence[Event]) -> None:
        self._changed = True

    def rewritten(self) -> None:
        self._changed = True

    def tick(self, now: int) -> None:
        state, tells_all = self._aggregate.state, now >= self._calm_until
        if state is None or not (self._changed or (self._held_back and tells_all)):
            return
        self._changed, self._held_back = False, not tells_all
        if tells_all:
            self._calm_until = now + _CALM
        directions, parcels = Directions(state), list[Parcel]()
        for subscriber, who in self.followers.items():
            news = directions.to(who.player)
            urgent = (news.match, news.phase) != (who.told.match, who.told.phase)
            if urgent or (tells_all and news != who.told):
                who.told = news
                parcels.append(([subscriber], [news]))
        self._queue.start_round(parcels)


class TournamentBroadcasters:
    """Holds a broadcaster for each tournament that someone on this node follows."""

    def __init__(self, writer: Writer, most_followed: int) -> None:
        self._writer = writer
        self._most_followed = most_followed
        self._by_tournament: dict[TournamentAggregate, TournamentBroadcaster] = {}

    def follow(self, aggregate: TournamentAggregate, subscriber: Subscriber, player: str) -> None:
        """Push what changes from the state as it is now, which must be loaded."""
        assert aggregate.state is not None
        others = (each for key, each in self._by_tournament.items() if key is not aggregate)
        if sum(subscriber in each.followers for each in others) >= (limit := self._most_followed):
            raise Refusal(
                "limit",
                "too_many_followed_tournaments",
                "one connection can follow {most} tournaments at most",
                most=limit,
            )
        if aggregate not in self._by_tournament:
            broadcaster = TournamentBroadcaster(aggregate, self._writer)
            aggregate.observer = self._by_tournament[aggregate] = broadcaster
        follower = _Follower(player, Directions(aggregate.state).to(player))
        self._by_tournament[aggregate].followers.setdefault(subscriber, follower)

    def unfollow(self, subscriber: Subscriber, code: str | None = None) -> None:
        """Stop following the tournament with this code, or all of them."""
        for aggregate, broadcaster in self._by_tournament.items():
            if code in (None, aggregate.code):
                broadcaster.followers.pop(subscriber, None)

    def tick(self, now: int) -> None:
        for aggregate, broadcaster in list(self._by_tournament.items()):
            if broadcaster.followers:
                broadcaster.tick(now)
            else:
                aggregate.observer, aggregate.used_at = None, now
                del self._by_tournament[aggregate]
