"""What a match pushes to its racers and spectators on this node."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.race import Event, Race, view
from engine.race import events as ev
from engine.race.commands import Command, Disconnect
from engine.race.delay import moment_shown
from engine.refusal import Refusal
from engine.sentences import say
from race_server.matches import views
from race_server.matches.match_type import MatchAggregate, Matches
from race_server.matches.pushes.progress import (
    WHOLE_FIELD,
    Field,
    Receiver,
    rows_for_racers,
    show_progress,
)
from race_server.matches.pushes.scene import Choice, Scene
from race_server.matches.pushes.spectators import Addressed, Spectators, Viewer
from race_server.protocol import Push, pushes
from race_server.protocol.reactions import Reaction
from race_server.protocol.state import Board, Sentence
from race_server.runtime.topics import Subscriber, Topic, TopicServices
from race_server.transport.writer import broadcast

# Milliseconds between pushes of the number of spectators, and of a lobby with many players.
_CROWD_PAUSE = 500


class MatchTopic(Topic[Race, Command, Event]):
    """Phases are pushed as they happen. Moves and changes of the lobby are merged.

    A subscriber gets pushes once it has called `seat` or `watch`. A racer who is done can do both.
    """

    def __init__(self, match: MatchAggregate, services: TopicServices) -> None:
        super().__init__(match, services)
        self._racers: dict[str, Receiver] = {}
        self._field = Field()
        # The key is True for those who see the finish without delay, as racers do. An empty
        # group is removed.
        self._spectators: dict[bool, Spectators] = {}
        self._watching_as: dict[str, set[Subscriber]] = {}
        self._lobby_changed = self._progress_changed = False
        self._ready = match.state.info.ready if match.state else frozenset[str]()
        self._goals = match.state.info.goals if match.state else {}
        self._audience = services.presence.spectators(match.code)
        self._next_progress_at = self._next_lobby_at = self._next_audience_at = 0

    @property
    def crowd(self) -> Spectators | None:
        """The spectators who have no seat in the match, if there are any."""
        return self._spectators.get(False)

    @property
    def players_here(self) -> set[Subscriber]:
        """The connections of those who have a seat, whether they play through it or watch."""
        watching = self._spectators.get(True)
        return {x.subscriber for x in self._racers.values()}.union(
            watching.viewers if watching else ()
        )

    def pushes_to(self, subscriber: Subscriber) -> bool:
        return self._has_seat(subscriber) or self._group_of(subscriber) is not None

    def seat(self, subscriber: Subscriber) -> None:
        """Push a racer what follows from the present state, in place of their older connection."""
        player, race = subscriber.player, self.state
        if player in self._racers and not self._has_seat(subscriber):
            self._unseat(player, pushes.Replaced)
        self._racers[player], self._ready = Receiver(subscriber), race.info.ready
        self._goals = race.info.goals
        if group := self._group_of(subscriber):
            group.viewers[subscriber].shown = None
        # The newcomer was not here yet for the push about its own arrival, and in a large race only
        # a push names its neighbours.
        if race.info.phase == "lobby":
            self._push_lobby_soon()
        elif race.info.phase == "racing" and len(race.seats) > views.ROWS_SHOWN:
            self._push_progress_soon()

    def watch(
        self, subscriber: Subscriber, choice: Choice, skip_delay: bool, ties: view.Ties
    ) -> Scene:
        """Add a spectator, and give the scene that their pushes follow on from."""
        race, now, limit = self.state, self.services.clock(), self.services.limits.spectators
        player = subscriber.player
        if closed := view.sight(race, player, now, ties).boards:
            raise closed
        was_watching = self._group_of(subscriber)
        if not was_watching and self.services.presence.spectators(self.code) >= limit:
            raise Refusal(
                "limit",
                "too_many_spectators",
                "a match takes {most} spectators at most",
                most=limit,
            )
        self._drop_viewer(subscriber)
        is_open = race.info.finish and not race.info.policy.is_sealed_for_round
        skips = skip_delay and is_open and moment_shown(race, now) is not None
        is_racer = bool(skips) or race.seat_of(player) is not None
        if not (group := self._spectators.get(is_racer)):
            group = Spectators(self.aggregate, self.services, racers=is_racer)
            self._spectators[is_racer] = group
        elif is_racer or not (was_watching or group.busy):
            group.advance()
        group.add(Viewer(subscriber, choice))
        self._watching_as.setdefault(player, set()).add(subscriber)
        self._count_spectators()
        return group.scene

    def unwatch(self, subscriber: Subscriber) -> None:
        if self._group_of(subscriber):
            self._drop_viewer(subscriber)
            self._count_spectators()

    def remove(self, subscriber: Subscriber) -> None:
        """Tell someone whom the party has banned, and send them nothing more."""
        if self._has_seat(subscriber):
            self._unseat(subscriber.player, pushes.Removed)
        else:
            subscriber.push(pushes.Removed(self.code))
        self.unwatch(subscriber)

    def left(self, subscriber: Subscriber) -> None:
        if self._has_seat(subscriber):
            del self._racers[subscriber.player]
        self.unwatch(subscriber)
        match, race = self.aggregate, self.aggregate.state
        player = match.present.pop(subscriber.session, None)
        if player and race and not race.info.finish:
            # If this write fails, `correct_match_sessions` makes up for it.
            match.submit([Disconnect(player, subscriber.session)])

    def happened(self, events: Sequence[Event]) -> None:
        changes_phase = False
        for event in events:
            if isinstance(event, (ev.Moved, ev.Undone, ev.Resigned, ev.Rewound, ev.Helped)):
                self._push_progress_soon()
            else:
                self._announce(event)
                changes_phase |= isinstance(event, (ev.CountingDown, ev.Started, ev.Finished))
                self._ready = self.state.info.ready if event is events[-1] else self._ready
        for group in self._spectators.values():
            # The spectators' scene follows each phase at once, after all that was announced.
            if changes_phase:
                group.advance()
            else:
                group.advance_soon()

    def rewritten(self) -> None:
        """Everyone asks again, and until then gets nothing that builds on the lost history."""
        told = [each for each in self.subscribers if self.pushes_to(each)]
        broadcast([each.outbox for each in told], pushes.Resync(self.code))
        self._racers.clear()
        for subscriber in told:
            self.unwatch(subscriber)
            # A log that is gone or damaged is read anew only after it has left memory.
            if self.aggregate.state is None or self.aggregate.damage:
                self.unsubscribe(subscriber)

    def tell_reaction(self, shown: Reaction, in_play: Reaction | None, stands: Addressed) -> None:
        """Those who are still racing get `in_play` in its place."""
        race, racing = self.state, self.state.info.phase == "racing"
        playing = {x.who.player for x in race.seats.values() if racing and x.status == "racing"}
        _push((x for player, x in self._racers.items() if player not in playing), shown)
        if in_play:
            _push((x for player, x in self._racers.items() if player in playing), in_play)
        for group in self._spectators.values():
            group.tell(shown, lambda viewer: stands(viewer) and not self._has_seat(viewer))

    def push_audience_soon(self) -> None:
        self.services.push_soon(self._push_audience, self._next_audience_at)

    def _announce(self, event: Event) -> None:
        code, info = self.code, self.state.info
        match event:
            case ev.CountingDown():
                self._push_lobby()
                self._tell(pushes.Countdown(code, event.starts_at))
            case ev.Started():
                self._push_start(event.at)
            case ev.Finished():
                if racers := self._racers_not_watching():
                    if self._progress_changed:
                        self._show_rows(racers)
                    _push(racers.values(), views.finished(self.state, self.services.clock()))
            case ev.Adopted() if info.finish:
                # Each enters the match's new party by asking again.
                self._tell(pushes.Resync(code))
            case ev.SettingsChanged():
                self._push_lobby_soon()
                self._tell_unreadied()
                self._tell_new_goals()
            case ev.Handicapped():
                self._push_lobby_soon()
                self._tell_new_goals()
            case ev.Solved() if info.finish:
                self._tell(pushes.Par(code, event.par, event.proven))
            case ev.Solved() if info.started:
                pass
            case _:
                self._push_lobby_soon()
                self._follow_membership(event)

    def _follow_membership(self, event: Event) -> None:
        info = self.state.info
        if isinstance(event, ev.Connected) and (racer := self._racers.get(event.player)):
            # Only the last word counts, where one commit holds several for a player.
            if racer.subscriber.session not in (event.session, info.sessions.get(event.player)):
                self._unseat(event.player, pushes.Replaced)
        elif isinstance(event, ev.Left):
            unseated = self._racers.keys() - info.seat_numbers.keys() if event.kicked else set()
            for player in unseated | (info.banned & self._racers.keys()):
                self._unseat(player, pushes.Removed)
        elif isinstance(event, ev.Joined):
            for subscriber in list(self._watching_as.get(event.player, ())):
                self.unwatch(subscriber)
                subscriber.push(pushes.Resync(self.code))
        if info.started and isinstance(event, (ev.Left, ev.Joined)):
            self._push_progress_soon()

    def _push_progress_soon(self) -> None:
        if not self._progress_changed:
            self._progress_changed = True
            self.services.push_soon(self._push_progress, self._next_progress_at)

    def _push_progress(self) -> None:
        self._progress_changed = False
        # Rows after the finish would take the place of the standings.
        if self._racers and not self.state.info.finish:
            self._show_rows(self._racers_not_watching())
            self._next_progress_at = self.services.after_pause(len(self._racers))

    def _show_rows(self, racers: dict[str, Receiver]) -> None:
        race = self.state
        progress = views.progress(race)
        for group, rows in rows_for_racers(self._field.rows(race), racers, WHOLE_FIELD):
            show_progress(group, replace(progress, players=rows))

    def _push_lobby_soon(self) -> None:
        self._lobby_changed = True
        self.services.push_soon(self._push_lobby, self._next_lobby_at)

    def _push_lobby(self) -> None:
        has_changed, self._lobby_changed = self._lobby_changed, False
        if not (has_changed and (self._racers or self._spectators)):
            return
        race, racers = self.state, self._racers_not_watching()
        lobby = views.lobby(race)
        for group, rows in rows_for_racers(self._field.rows(race), racers, views.ROWS_SHOWN):
            _push(group, replace(lobby, players=rows))
        for racer in racers.values():
            racer.shown = None
        for spectators in self._spectators.values():
            spectators.push_lobby_soon()
        if len(race.seats) > WHOLE_FIELD:
            self._next_lobby_at = self.services.clock() + _CROWD_PAUSE

    def _push_audience(self) -> None:
        if (count := self.services.presence.spectators(self.code)) != self._audience:
            self._audience, self._next_audience_at = count, self.services.clock() + _CROWD_PAUSE
            self._tell(pushes.Audience(self.code, count))

    def _push_start(self, at: int) -> None:
        race, info = self.state, self.state.info
        started = pushes.Started(self.code, Board.of(info.deal.board), at, info.ends_at)
        ahead = views.cards_ahead(race, info.deal.board.stock)
        _push(self._racers.values(), replace(started, ahead=ahead))
        self._tell_spectators(started)

    def _tell(self, push: Push) -> None:
        _push(self._racers.values(), push)
        self._tell_spectators(push)

    def _tell_spectators(self, push: Push) -> None:
        """Push to those spectators who don't get it through their seat."""
        for group in self._spectators.values():
            group.tell(push, lambda subscriber: not self._has_seat(subscriber))

    def _tell_unreadied(self) -> None:
        info = self.state.info
        told = say("terms_changed", "The host changed the race's terms. Get ready again.")
        unreadied = (self._racers.get(player) for player in self._ready - info.ready)
        _push(filter(None, unreadied), pushes.Notice(self.code, Sentence.of(told)))

    def _tell_new_goals(self) -> None:
        info = self.state.info
        before, self._goals = self._goals, info.goals
        for player in (before.keys() | info.goals.keys()) & self._racers.keys():
            if before.get(player) != info.goals.get(player):
                told = say(
                    "goal_changed", "Your goal is now {goal} cards.", goal=info.goal_of(player)
                )
                _push([self._racers[player]], pushes.Notice(self.code, Sentence.of(told)))

    def _unseat(self, player: str, why: type[pushes.Replaced | pushes.Removed]) -> None:
        subscriber = self._racers.pop(player).subscriber
        subscriber.push(why(self.code))
        self.aggregate.present.pop(subscriber.session, None)

    def _drop_viewer(self, subscriber: Subscriber) -> None:
        if not (group := self._group_of(subscriber)):
            return
        if self._has_seat(subscriber):
            # From now on its rows come through its seat again.
            self._racers[subscriber.player].shown = None
            self._push_progress_soon()
            # The finish may be among the pushes that are dropped, and the seat still needs it.
            if self.state.info.finish and group.busy:
                subscriber.push(views.finished(self.state, self.services.clock()))
        group.discard(subscriber)
        self._watching_as[subscriber.player].discard(subscriber)
        if not self._watching_as[subscriber.player]:
            del self._watching_as[subscriber.player]

    def _count_spectators(self) -> None:
        self._spectators = {key: x for key, x in self._spectators.items() if x.viewers}
        count = sum(len(group.viewers) for group in self._spectators.values())
        self.services.presence.spectators_here[self.code] = count
        self.push_audience_soon()

    def _has_seat(self, subscriber: Subscriber) -> bool:
        racer = self._racers.get(subscriber.player)
        return racer is not None and racer.subscriber is subscriber

    def _group_of(self, subscriber: Subscriber) -> Spectators | None:
        return next((x for x in self._spectators.values() if subscriber in x.viewers), None)

    def _racers_not_watching(self) -> dict[str, Receiver]:
        if not (watching := self._spectators.get(True)):
            return self._racers
        return {key: x for key, x in self._racers.items() if x.subscriber not in watching.viewers}


def audience_changed(matches: Matches, code: str) -> None:
    """Another node has reported a new number of spectators for this match."""
    if (match := matches.held(code)) and isinstance(match.observer, MatchTopic):
        match.observer.push_audience_soon()


def _push(receivers: Iterable[Receiver], push: Push) -> None:
    broadcast((each.outbox for each in receivers), push)
