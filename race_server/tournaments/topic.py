"""Tells those who follow a tournament where to be, and that its bracket has changed."""

from collections.abc import Iterator, Sequence

from engine.tournament import Event, Tournament
from engine.tournament.commands import Command
from race_server.protocol.tournament import TournamentChanged
from race_server.runtime.topics import Subscriber, Topic, TopicServices
from race_server.support.pacing import Backlog
from race_server.tournaments.tournament_type import TournamentAggregate
from race_server.tournaments.views import Directions

# Milliseconds between pushes that only say that the bracket has changed.
_BRACKET_PAUSE = 1_000


class TournamentTopic(Topic[Tournament, Command, Event]):
    """Pushes what differs from each follower's last push, so a lost log tail needs no resync."""

    def __init__(self, aggregate: TournamentAggregate, services: TopicServices) -> None:
        super().__init__(aggregate, services)
        self._told: dict[Subscriber, TournamentChanged] = {}
        self._directions = Directions(self.state)
        self._backlog = Backlog(services.tasks)
        self._next_push_at = self._next_bracket_at = 0

    def follow(self, subscriber: Subscriber) -> None:
        """Push a subscriber what changes from the state as it is now."""
        self._told.setdefault(subscriber, self._current_directions().to(subscriber.player))

    def left(self, subscriber: Subscriber) -> None:
        del self._told[subscriber]

    def happened(self, _: Sequence[Event]) -> None:
        self.services.push_soon(self._push, self._next_push_at)

    def rewritten(self) -> None:
        self.happened(())

    def _push(self) -> None:
        now = self.services.clock()
        with_bracket = now >= self._next_bracket_at
        if with_bracket:
            self._next_bracket_at = now + _BRACKET_PAUSE
        else:
            self.services.push_soon(self._push, self._next_bracket_at)
        self._next_push_at = self.services.after_pause(len(self._told))
        self._backlog.add(self._tell_each(with_bracket))

    def _tell_each(self, with_bracket: bool) -> Iterator[None]:
        for subscriber in list(self._told):
            if told := self._told.get(subscriber):
                news = self._current_directions().to(subscriber.player)
                must_move = (news.match, news.phase) != (told.match, told.phase)
                if must_move or (with_bracket and news != told):
                    self._told[subscriber] = news
                    subscriber.push(news)
            yield

    def _current_directions(self) -> Directions:
        state = self.aggregate.state
        if state is not None and state is not self._directions.state:
            self._directions = Directions(state)
        return self._directions
