"""Tells those who follow a tournament where to be, and that its bracket has changed."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from engine.tournament import Event, Tournament
from engine.tournament.commands import Command
from race_server.parties.topic import PartyTopic
from race_server.protocol.tournament import TournamentChanged
from race_server.runtime.topics import Subscriber, Topic, TopicServices
from race_server.support.pacing import Backlog
from race_server.tournaments.tournament_type import TournamentAggregate
from race_server.tournaments.views import Viewer, Views

# Milliseconds between pushes that only say that the bracket has changed.
_BRACKET_PAUSE = 1_000
# A change in any of these is pushed at once.
_where_to_be = attrgetter("match", "starts_by", "phase")


class TournamentTopic(Topic[Tournament, Command, Event]):
    """Pushes what differs from each follower's last push, so a lost log tail needs no resync."""

    def __init__(self, aggregate: TournamentAggregate, services: TopicServices) -> None:
        super().__init__(aggregate, services)
        self._told: dict[Subscriber, TournamentChanged] = {}
        self._overlay_codes: dict[Subscriber, str | None] = {}
        self._views = Views(self.state)
        self._backlog = Backlog(services.tasks)
        self._next_push_at = self._next_bracket_at = 0

    def follow(self, subscriber: Subscriber, overlay_code: str | None = None) -> None:
        """Push a subscriber what changes from the state as it is now."""
        self._overlay_codes[subscriber] = overlay_code
        self._told.setdefault(subscriber, self._news_for(subscriber))

    def left(self, subscriber: Subscriber) -> None:
        del self._told[subscriber], self._overlay_codes[subscriber]
        for party in subscriber.topics_of(PartyTopic):
            if party.code == self.code:
                party.leave_bracket(subscriber)

    def happened(self, _: Sequence[Event]) -> None:
        self.services.push_soon(self._push, self._next_push_at)

    def rewritten(self) -> None:
        self.happened(())

    def rights_changed(self) -> None:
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
                news = self._news_for(subscriber)
                must_move = _where_to_be(news) != _where_to_be(told)
                if must_move or (with_bracket and news != told):
                    self._told[subscriber] = news
                    subscriber.push(news)
            yield

    def views_of(self, state: Tournament) -> Views:
        """Followers read the bracket after each push, and share this work."""
        if state is not self._views.state:
            self._views = Views(state)
        return self._views

    def _news_for(self, subscriber: Subscriber) -> TournamentChanged:
        now, limits = self.services.clock(), self.services.limits
        views = self.views_of(self.aggregate.state or self._views.state)
        overlay_code = self._overlay_codes[subscriber]
        return views.news(Viewer.of(subscriber, now, limits, overlay_code))
