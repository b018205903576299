"""Turns one match's events into pushes for its players and spectators on this node."""

from collections.abc import Callable, Container, Mapping, Sequence

from msgspec.structs import replace

from engine.race import Event, Race, Refusal, view
from engine.race import events as ev
from race_server.broadcast import scoreboard
from race_server.broadcast.push_queue import PushQueue
from race_server.broadcast.spectators import Choice, FirstSight, Spectators
from race_server.broadcast.subscriber import Subscriber
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.matches.match_type import MatchAggregate
from race_server.modes.node import Node
from race_server.protocol import pushes
from race_server.protocol.base import Push
from race_server.protocol.state import Board, Player
from race_server.transport.writer import Writer

_PROGRESS_ROWS = 16
# Milliseconds between pushes of the count of spectators, and of a lobby with many players.
_CROWD_PAUSE = 500


class MatchBroadcaster:
    """Phases and chat go out at once. Progress, moves and the lobby are merged until `tick`.

    A round of pushes is made bit by bit from the lists of players and spectators, so whatever
    changes those lists completes the round first.
    """

    def __init__(self, match: MatchAggregate, node: Node, writer: Writer) -> None:
        self.match = match
        self._pushes = PushQueue(writer)
        self._node = node
        self._seated: dict[str, Subscriber] = {}
        self._sessions: dict[str, str] = {}
        self._wants_ahead: dict[str, bool] = {}
        self._spectators = Spectators()
        self._viewers: dict[Subscriber, str] = {}
        self._lobby_changed = self._progress_changed = False
        self._lobby_at = self._count_at = 0
        self._count = node.presence.spectators(match.code)

    @property
    def empty(self) -> bool:
        return not (self._seated or self._spectators)

    @property
    def race(self) -> Race:
        assert self.match.state is not None
        return self.match.state

    def holds(self, subscriber: Subscriber, player: str) -> bool:
        return self._seated.get(player) is subscriber or subscriber in self._spectators

    def seat(self, subscriber: Subscriber, player: str, session: str, ahead: bool) -> None:
        self._pushes.finish_round()
        if self._sessions.get(player, session) != session:
            self._unseat(player, pushes.Replaced)
        self._seated[player], self._sessions[player] = subscriber, session
        self._wants_ahead[player] = ahead
        # The newcomer was not here yet for the push about its own arrival.
        self._lobby_changed |= self.race.table.phase == "lobby"

    def watch(self, subscriber: Subscriber, player: str, choice: Choice) -> FirstSight:
        now, limit = self._node.clock(), self._node.limits.spectators
        if closed := view.sight(self.race, player, now).boards:
            raise closed
        if (
            subscriber not in self._spectators
            and self._node.presence.spectators(self.match.code) >= limit
        ):
            raise Refusal("limit", f"a match takes {limit} spectators at most")
        self._pushes.finish_round()
        boards = self._spectators.add(subscriber, choice, self.race, now)
        self._viewers[subscriber] = player
        self._count_spectators()
        return boards

    def unwatch(self, subscriber: Subscriber) -> None:
        self._pushes.finish_round()
        self._spectators.discard(subscriber)
        self._viewers.pop(subscriber, None)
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
        for event in events:
            if isinstance(event, (ev.Moved, ev.Undone, ev.Resigned)):
                self._progress_changed = True
            else:
                self._announce(event)

    def rewritten(self) -> None:
        """Everyone asks again, and until then gets nothing that builds on the lost history."""
        self._tell(pushes.Resync(self.match.code))
        self._seated, self._sessions, self._viewers, self._spectators = {}, {}, {}, Spectators()
        self._count_spectators()

    def tick(self, now: int) -> None:
        if self.empty or self._pushes.busy:
            return
        if self._lobby_changed and now >= self._lobby_at:
            self._send_lobby()
            self._lobby_at = now + _CROWD_PAUSE * (len(self.race.seats) > _PROGRESS_ROWS)
        if now >= self._count_at:
            self._count_at = now + _CROWD_PAUSE
            if (count := self._node.presence.spectators(self.match.code)) != self._count:
                self._count = count
                self._tell(pushes.Audience(self.match.code, count))
        if self._progress_changed or self._spectators.withholding:
            self._send_progress(now)

    def _announce(self, event: Event) -> None:
        code, table = self.match.code, self.race.table
        match event:
            case ev.CountingDown():
                self._send_lobby()
                self._tell(pushes.Countdown(code, event.starts_at))
            case ev.Started():
                self._send_start(event.at)
            case ev.Finished():
                now = self._node.clock()
                self._send_progress(now)
                self._tell(views.finished(self.race, now))
            case ev.Said():
                line = pushes.Chat(code, event.player, event.name, event.text, event.at)
                self._tell(line, but=() if table.settings.public else self._guests())
            case ev.Rematched():
                # It has the settings of this match.
                hidden_from = () if table.settings.public else self._guests()
                self._tell(pushes.Rematch(code, event.next), but=hidden_from)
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
            for subscriber in [each for each, who in self._viewers.items() if who == event.player]:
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
        self._tell(started, but=set(asked))

    def _send_lobby(self) -> None:
        if self._lobby_changed:
            self._lobby_changed = False
            self._send_rows(views.lobby, views.ROWS_SHOWN, {})

    def _send_progress(self, now: int) -> None:
        race = self.race
        moves = self._spectators.take_moves(race, now)
        if self._progress_changed:
            self._progress_changed = False
            self._send_rows(views.progress, _PROGRESS_ROWS, moves)
        elif moves:
            self._pushes.start_round((self._spectators.groups[x], moves[x]) for x in moves)

    def _send_rows(
        self,
        make_push: Callable[[Race, list[Player]], Push],
        whole_up_to: int,
        moves: Mapping[Choice, list[Push]],
    ) -> None:
        push = make_push(self.race, [])

        def with_rows(_: Race, players: list[Player]) -> Push:
            return replace(push, players=players)

        self._pushes.start_round(
            scoreboard.parcels(
                self.race, with_rows, whole_up_to, self._seated, self._spectators, moves
            )
        )

    def _tell(self, push: Push, but: Container[Subscriber] = ()) -> None:
        seated = (each for each in self._seated.values() if each not in but)
        watching = filter(self._is_only_watching, self._spectators)
        self._pushes.push([*seated, *watching], push)

    def _guests(self) -> set[Subscriber]:
        viewers = {**self._viewers, **{each: player for player, each in self._seated.items()}}
        race, now = self.race, self._node.clock()
        return {each for each, who in viewers.items() if not view.sight(race, who, now).inside}

    def _is_only_watching(self, subscriber: Subscriber) -> bool:
        return self._seated.get(self._viewers[subscriber]) is not subscriber

    def _count_spectators(self) -> None:
        self._node.presence.spectators_here[self.match.code] = len(self._spectators)
