"""Turns one match's events into pushes for its players and spectators on this node."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic

from msgspec.structs import replace

from engine.race import Event, Race, view
from engine.race import events as ev
from engine.race.delay import moment_shown
from engine.refusal import Refusal
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes import scoreboard
from race_server.matches.pushes.progress import WHOLE_FIELD, RacerProgress, hold_seconds
from race_server.matches.pushes.scene import Choice, Scene
from race_server.matches.pushes.spectators import Spectators, Viewer
from race_server.protocol import pushes
from race_server.protocol.base import Push
from race_server.protocol.state import Board
from race_server.runtime.presence import Presence
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.transport.push_queue import PushQueue
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer

# Milliseconds between pushes of the count of spectators, and of a lobby with many players.
_CROWD_PAUSE = 500


class MatchBroadcaster:
    """Phases and chat go out at once. Moves are held briefly, and the lobby until `tick`.

    A round of pushes is made bit by bit from the list of players, so whatever changes that list
    completes the round first. Spectators have queues of their own, which nothing waits for.
    """

    def __init__(
        self,
        match: MatchAggregate,
        clock: Clock,
        limits: Limits,
        presence: Presence,
        writer: Writer,
    ) -> None:
        self.match = match
        self._pushes = PushQueue(writer)
        self._clock = clock
        self._limits = limits
        self._presence = presence
        self._seated: dict[str, Subscriber] = {}
        self._sessions: dict[str, str] = {}
        self._wants_ahead: dict[str, bool] = {}
        self._progress = RacerProgress()
        self._holding = False
        self._hold_ended_at = 0.0
        self._writer = writer
        # By whether they get the finish without delay, as racers do. Neither is ever empty.
        self._spectators: dict[bool, Spectators] = {}
        self._watching_as: dict[str, set[Subscriber]] = {}
        self._lobby_changed = self._progress_changed = False
        self._lobby_at = self._count_at = 0
        self._count = presence.spectators(match.code)

    @property
    def empty(self) -> bool:
        return not (self._seated or self._spectators)

    @property
    def race(self) -> Race:
        assert self.match.state is not None
        return self.match.state

    def holds(self, subscriber: Subscriber, player: str) -> bool:
        return self._seated.get(player) is subscriber or self._among(subscriber) is not None

    @property
    def players_here(self) -> set[Subscriber]:
        """The connections of those who have a seat, whether they play through it or watch."""
        racers = self._spectators.get(True)
        return {*self._seated.values(), *(racers.viewers if racers else ())}

    @property
    def crowd(self) -> Spectators | None:
        """The spectators who have no seat in the match, if there are any."""
        return self._spectators.get(False)

    def seat(
        self, subscriber: Subscriber, player: str, session: str, ahead: bool, lean: bool
    ) -> None:
        self._pushes.finish_round()
        if self._sessions.get(player, session) != session:
            self._unseat(player, pushes.Replaced)
        self._seated[player], self._sessions[player] = subscriber, session
        self._wants_ahead[player] = ahead
        (self._progress.lean.add if lean else self._progress.lean.discard)(player)
        self._progress.start_over()
        is_large = len(self.race.seats) > views.ROWS_SHOWN
        # The newcomer was not here yet for the push about its own arrival, and in a large race only
        # a push names its neighbours.
        self._lobby_changed |= self.race.table.phase == "lobby"
        self._progress_changed |= is_large and self.race.table.phase == "racing"

    def watch(self, subscriber: Subscriber, player: str, choice: Choice, skip_delay: bool) -> Scene:
        """Gives the scene that the spectator's pushes follow on from."""
        race, now, limit = self.race, self._clock(), self._limits.spectators
        if closed := view.sight(race, player, now).boards:
            raise closed
        was_among = self._among(subscriber)
        if not was_among and self._presence.spectators(self.match.code) >= limit:
            raise Refusal(
                "limit",
                "too_many_spectators",
                "a match takes {most} spectators at most",
                most=limit,
            )
        self._drop_viewer(subscriber)
        is_open = race.table.finish and not race.table.policy.sealed
        skips = skip_delay and is_open and moment_shown(race, now) is not None
        racer = bool(skips) or race.seat_of(player) is not None
        if not (spectators := self._spectators.get(racer)):
            spectators = self._spectators[racer] = Spectators(race, now, self._writer, racers=racer)
        elif racer or not (was_among or spectators.pushes.busy):
            spectators.advance(race, now)
        spectators.add(Viewer(subscriber, player, choice))
        self._watching_as.setdefault(player, set()).add(subscriber)
        if racer:
            self._pushes.finish_round()
        self._count_spectators()
        return spectators.scene

    def unwatch(self, subscriber: Subscriber) -> None:
        self._drop_viewer(subscriber)
        self._spectators = {key: x for key, x in self._spectators.items() if x.viewers}
        self._count_spectators()

    def release(self, subscriber: Subscriber, player: str) -> None:
        self.unwatch(subscriber)
        if self._seated.get(player) is subscriber:
            del self._seated[player], self._sessions[player], self._wants_ahead[player]

    def remove(self, subscriber: Subscriber, player: str) -> None:
        """Tell someone whom the party has banned, and send them nothing more."""
        if self._seated.get(player) is subscriber:
            self._unseat(player, pushes.Removed)
        else:
            self._pushes.push([subscriber], pushes.Removed(self.match.code))
        self.unwatch(subscriber)

    def happened(self, events: Sequence[Event]) -> None:
        changes_phase = False
        for event in events:
            if isinstance(event, (ev.Moved, ev.Undone, ev.Resigned)):
                self._progress_changed = True
            else:
                self._announce(event)
                changes_phase |= isinstance(event, (ev.CountingDown, ev.Started, ev.Finished))
        if self._progress_changed and not self._holding:
            self._holding = True
            followers = len(self._seated) + sum(len(x.viewers) for x in self._spectators.values())
            hold = hold_seconds(self.race, followers, self.match.waited, self._hold_ended_at)
            asyncio.get_running_loop().call_later(hold, self._end_hold)
        # The spectators' scene follows each phase at once, after all that was announced.
        if changes_phase:
            for spectators in self._spectators.values():
                spectators.advance(self.race, self._clock())

    def rewritten(self) -> None:
        """Everyone asks again, and until then gets nothing that builds on the lost history."""
        self._pushes.push(self._seated.values(), pushes.Resync(self.match.code))
        for spectators in self._spectators.values():
            viewers = spectators.viewers.values()
            others = [x.subscriber for x in viewers if not self._holds_seat(x)]
            self._pushes.push(others, pushes.Resync(self.match.code))
            for subscriber in list(spectators.viewers):
                spectators.discard(subscriber)
        self._seated, self._sessions, self._watching_as, self._spectators = {}, {}, {}, {}
        self._count_spectators()

    def needs_tick(self, now: int) -> bool:
        """Quick to ask, since a node asks it of every match many times a second."""
        if self._holding:
            return False
        has_news = self._lobby_changed or self._progress_changed or now >= self._count_at
        return has_news or bool(self._spectators) or not self._seated or self._progress.overdue

    def tick(self, now: int) -> None:
        if self._holding or self.empty or self.match.state is None:
            return
        if not self._pushes.busy:
            self._send_merged(now)
        for spectators in self._spectators.values():
            if not spectators.pushes.busy:
                spectators.advance(self.race, now)

    def _end_hold(self) -> None:
        self._holding, self._hold_ended_at = False, monotonic()
        self.tick(self._clock())

    def _send_merged(self, now: int) -> None:
        if self._lobby_changed and now >= self._lobby_at:
            self._send_lobby()
            self._lobby_at = now + _CROWD_PAUSE * (len(self.race.seats) > WHOLE_FIELD)
        if now >= self._count_at:
            self._count_at = now + _CROWD_PAUSE
            if (count := self._presence.spectators(self.match.code)) != self._count:
                self._count = count
                self._tell(pushes.Audience(self.match.code, count))
        self._progress_changed |= self._progress.overdue
        # Rows after the finish would take the place of the standings.
        self._progress_changed &= not self.race.table.finish
        self._send_progress()

    def _announce(self, event: Event) -> None:
        code, table = self.match.code, self.race.table
        match event:
            case ev.CountingDown():
                self._send_lobby()
                self._tell(pushes.Countdown(code, event.starts_at))
            case ev.Started():
                self._send_start(event.at)
            case ev.Finished():
                self._send_progress()
                finished = views.finished(self.race, self._clock())
                self._pushes.push(self._not_watching().values(), finished)
            case ev.Said():
                line = pushes.Chat(code, event.player, event.name, event.text, event.at)
                self._tell(line, None if table.settings.public else self._is_inside)
            case ev.Rematched():
                # It has the settings of this match.
                rematch = pushes.Rematch(code, event.next)
                self._tell(rematch, None if table.settings.public else self._is_inside)
                if not table.host:
                    # A quick race has a party from now on, which each enters by asking again.
                    self._tell(pushes.Resync(code))
            case ev.Solved() if table.finish:
                self._tell(pushes.Par(code, event.par, event.proven))
            case ev.Solved() if table.started:
                pass
            case _:
                self._lobby_changed = True
                self._follow_membership(event)

    def _follow_membership(self, event: Event) -> None:
        table = self.race.table
        if isinstance(event, ev.Connected):
            # Only the last word counts, where one commit holds several for a player.
            session = self._sessions.get(event.player, event.session)
            if session != event.session and table.sessions.get(event.player) != session:
                self._unseat(event.player, pushes.Replaced)
        elif isinstance(event, ev.Left):
            self._progress_changed |= table.started
            for player in table.banned & self._seated.keys():
                self._unseat(player, pushes.Removed)
        elif isinstance(event, ev.Joined):
            self._progress_changed |= table.started
            for subscriber in list(self._watching_as.get(event.player, ())):
                self.unwatch(subscriber)
                self._pushes.push([subscriber], pushes.Resync(self.match.code))

    def _unseat(self, player: str, why: type[pushes.Replaced | pushes.Removed]) -> None:
        self._pushes.push([self._seated[player]], why(self.match.code))
        self.match.present.pop(self._sessions.pop(player), None)
        del self._seated[player], self._wants_ahead[player]

    def _send_start(self, at: int) -> None:
        table = self.race.table
        started = pushes.Started(table.match, Board.of(table.deal.board), at, table.ends_at)
        asked = [each for player, each in self._seated.items() if self._wants_ahead[player]]
        ahead = ahead_of(self.race, table.deal.board.stock)
        self._pushes.push(asked, replace(started, ahead=ahead))
        others = [each for player, each in self._seated.items() if not self._wants_ahead[player]]
        self._pushes.push(others, started)
        self._tell_spectators(started)

    def _send_lobby(self) -> None:
        if self._lobby_changed:
            self._lobby_changed = False
            lobby, seated = views.lobby(self.race, []), self._not_watching()
            self._pushes.start_round(scoreboard.parcels(self.race, lobby, views.ROWS_SHOWN, seated))
            for spectators in self._spectators.values():
                spectators.lobby_changed = True

    def _send_progress(self) -> None:
        if self._progress_changed:
            self._progress_changed = False
            self._pushes.start_round(self._progress.parcels(self.race, self._not_watching()))

    def _tell(self, push: Push, allowed: Callable[[str], bool] | None = None) -> None:
        """Send to everyone, or to the players and spectators whose ids are `allowed`."""
        seated = (x for player, x in self._seated.items() if not allowed or allowed(player))
        self._pushes.push(seated, push)
        self._tell_spectators(push, allowed)

    def _tell_spectators(self, push: Push, allowed: Callable[[str], bool] | None = None) -> None:
        """Send to those spectators who don't get it through their seat."""

        def addressed(viewer: Viewer) -> bool:
            return not self._holds_seat(viewer) and (not allowed or allowed(viewer.player))

        for spectators in self._spectators.values():
            spectators.tell(push, addressed)

    def _is_inside(self, player: str) -> bool:
        return view.sight(self.race, player, self._clock()).inside

    def _holds_seat(self, viewer: Viewer) -> bool:
        return self._seated.get(viewer.player) is viewer.subscriber

    def _among(self, subscriber: Subscriber) -> Spectators | None:
        return next((x for x in self._spectators.values() if subscriber in x.viewers), None)

    def _not_watching(self) -> dict[str, Subscriber]:
        if not (racers := self._spectators.get(True)):
            return self._seated.copy()
        return {player: x for player, x in self._seated.items() if x not in racers.viewers}

    def _drop_viewer(self, subscriber: Subscriber) -> None:
        if not (spectators := self._among(subscriber)):
            return
        viewer = spectators.viewers[subscriber]
        if self._holds_seat(viewer):
            self._progress.start_over()
            self._progress_changed |= not self.race.table.finish
            # The finish may be among the pushes that are dropped, and the seat still needs it.
            if self.race.table.finish and spectators.pushes.busy:
                self._pushes.push([subscriber], views.finished(self.race, self._clock()))
        spectators.discard(subscriber)
        self._watching_as[viewer.player].discard(subscriber)
        if not self._watching_as[viewer.player]:
            del self._watching_as[viewer.player]

    def _count_spectators(self) -> None:
        count = sum(len(each.viewers) for each in self._spectators.values())
        self._presence.spectators_here[self.match.code] = count
