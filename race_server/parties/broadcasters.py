"""Holds a broadcaster for each party that someone on this node is in."""

from collections.abc import Callable

from engine.party.commands import Arrive
from engine.refusal import Refusal
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.broadcaster import MatchBroadcaster
from race_server.parties.broadcaster import Attendee, PartyBroadcaster
from race_server.parties.party_type import PartyAggregate
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.support.pacing import in_slices
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer


class PartyBroadcasters:
    """A connection is in a party for as long as it follows it, or is in one of its matches."""

    def __init__(
        self,
        clock: Clock,
        limits: Limits,
        writer: Writer,
        broadcaster_of: Callable[[MatchAggregate], MatchBroadcaster | None],
    ) -> None:
        self._clock = clock
        self._limits = limits
        self._writer = writer
        self._broadcaster_of = broadcaster_of
        self._by_party: dict[PartyAggregate, PartyBroadcaster] = {}
        # Nearly always one each, and a tuple takes a quarter of a set's memory.
        self._attended: dict[Subscriber, tuple[PartyBroadcaster, ...]] = {}

    def enter(
        self,
        party: PartyAggregate,
        subscriber: Subscriber,
        player: str,
        session: str,
        match: MatchAggregate | None,
    ) -> None:
        """Count a connection as in one of a party's matches, or without one as following it."""
        following = sum(who.follows for x, who in self._of(subscriber) if x.aggregate is not party)
        if match is None and following >= (limit := self._limits.connection_matches):
            raise Refusal(
                "limit",
                "too_many_parties",
                "one connection can follow {most} parties at most",
                most=limit,
            )
        if party not in self._by_party:
            party.observer = self._by_party[party] = PartyBroadcaster(
                party, self._clock, self._writer, self._broadcaster_of
            )
        broadcaster = self._by_party[party]
        self._attended[subscriber] = tuple({*self._attended.get(subscriber, ()), broadcaster})
        who = broadcaster.attend(subscriber, player, session)
        if match is None:
            who.follows = True
        elif match not in who.matches:
            who.matches.append(match)
            broadcaster.matches.add(match)

    def hold_chat(self, subscriber: Subscriber, watched: MatchBroadcaster) -> None:
        for broadcaster, who in self._of(subscriber):
            if watched.match in who.matches:
                broadcaster.hold_chat(watched)

    def leave_match(self, subscriber: Subscriber, match: MatchAggregate) -> None:
        for _, who in self._of(subscriber):
            who.matches = [each for each in who.matches if each is not match]
        self._release_idle(subscriber)

    def unfollow(self, subscriber: Subscriber, code: str | None = None) -> None:
        """Stop following the party with this code, or all of them."""
        for broadcaster, who in self._of(subscriber):
            who.follows &= code not in (None, broadcaster.aggregate.code)
        self._release_idle(subscriber)

    def rename(self, subscriber: Subscriber, name: str) -> None:
        """Tell a connection's parties of its new name. Any other learns it at the next visit."""
        for broadcaster, who in self._of(subscriber):
            broadcaster.aggregate.submit([Arrive(who.player, name, invited=False)])

    async def tick(self) -> None:
        now = self._clock()
        wanted = [(party, x) for party, x in self._by_party.items() if x.changed or not x.attendees]
        async for party, broadcaster in in_slices(wanted):
            if broadcaster.attendees:
                broadcaster.tick(now)
            else:
                party.observer, party.used_at = None, now
                del self._by_party[party]

    def _of(self, subscriber: Subscriber) -> list[tuple[PartyBroadcaster, Attendee]]:
        attended = self._attended.get(subscriber, ())
        return [(x, x.attendees[subscriber]) for x in attended if subscriber in x.attendees]

    def _release_idle(self, subscriber: Subscriber) -> None:
        for broadcaster, who in self._of(subscriber):
            if not (who.follows or who.matches):
                broadcaster.release(subscriber)
        if remaining := tuple(broadcaster for broadcaster, _ in self._of(subscriber)):
            self._attended[subscriber] = remaining
        else:
            self._attended.pop(subscriber, None)
