"""Everyone on this node who gets a match's pushes, and what each event tells them."""

from collections.abc import Mapping, Sequence

from engine.race import Event, Race, Refusal, view
from engine.race import events as ev
from race_server.broadcast import scoreboard
from race_server.broadcast.push_queue import PushQueue
from race_server.broadcast.spectators import Choice, Spectators
from race_server.modes.node import Node
from race_server.protocol import Message
from race_server.runtime.aggregate import Room
from race_server.transport.socket import Socket
from race_server.transport.writer import Writer

_PROGRESS_ROWS = 16
# Milliseconds between pushes of the count of spectators, and of a lobby with many players.
_CROWD_PAUSE = 500


class MatchBroadcaster:
    """Phases and chat go out at once. Progress, moves and the lobby are merged until `tick`.

    The courier's round reads who is seated and who watches, so it is finished before they change.
    """

    def __init__(self, room: Room, node: Node, writer: Writer) -> None:
        self.room = room
        self._courier = PushQueue(writer)
        self._node = node
        self._seated: dict[str, Socket] = {}
        self._sessions: dict[str, str] = {}
        self._gallery = Spectators()
        self._viewers: dict[Socket, str] = {}
        self._lobby_changed = self._progress_changed = False
        self._lobby_at = self._count_at = 0
        self._count = node.presence.spectators(room.code)

    @property
    def empty(self) -> bool:
        return not (self._seated or self._gallery)

    @property
    def race(self) -> Race:
        assert self.room.race is not None
        return self.room.race

    def holds(self, socket: Socket, player: str) -> bool:
        return self._seated.get(player) is socket or socket in self._gallery

    def seat(self, socket: Socket, player: str, session: str) -> None:
        self._courier.finish_round()
        if self._sessions.get(player, session) != session:
            self._unseat(player, "replaced")
        self._seated[player], self._sessions[player] = socket, session
        # The newcomer was not here yet for the push about its own arrival.
        self._lobby_changed |= self.race.table.phase == "lobby"

    def watch(self, socket: Socket, player: str, choice: Choice) -> Message:
        now, limit = self._node.clock(), self._node.limits.spectators
        if closed := view.sight(self.race, player, now).boards:
            raise closed
        if socket not in self._gallery and self._node.presence.spectators(self.room.code) >= limit:
            raise Refusal("limit", f"a match takes {limit} spectators at most")
        self._courier.finish_round()
        boards = self._gallery.add(socket, choice, self.race, now)
        self._viewers[socket] = player
        self._count_spectators()
        return boards

    def unwatch(self, socket: Socket) -> None:
        self._courier.finish_round()
        self._gallery.discard(socket)
        self._viewers.pop(socket, None)
        self._count_spectators()

    def release(self, socket: Socket, player: str) -> None:
        self.unwatch(socket)
        if self._seated.get(player) is socket:
            del self._seated[player], self._sessions[player]

    def happened(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, (ev.Moved, ev.Undone, ev.Resigned)):
                self._progress_changed = True
            else:
                self._announce(event)

    def rewritten(self) -> None:
        """Everyone asks again, and until then gets nothing that builds on the lost history."""
        self._tell("resync")
        self._seated, self._sessions, self._viewers, self._gallery = {}, {}, {}, Spectators()
        self._count_spectators()

    def tick(self, now: int) -> None:
        if self.empty or self._courier.busy:
            return
        if self._lobby_changed and now >= self._lobby_at:
            self._send_lobby()
            self._lobby_at = now + _CROWD_PAUSE * (len(self.race.seats) > _PROGRESS_ROWS)
        if now >= self._count_at:
            self._count_at = now + _CROWD_PAUSE
            if (count := self._node.presence.spectators(self.room.code)) != self._count:
                self._count = count
                self._tell("audience", spectators=count)
        if self._progress_changed or self._gallery.withholding:
            self._send_progress(now)

    def _announce(self, event: Event) -> None:
        table = self.race.table
        match event:
            case ev.CountingDown():
                self._send_lobby()
                self._tell("countdown", starts_at=event.starts_at)
            case ev.Started():
                board = view.opening(self.race)
                self._tell("started", board=board, starts_at=event.at, ends_at=table.ends_at)
            case ev.Finished():
                now = self._node.clock()
                self._send_progress(now)
                self._tell("finished", **view.result(self.race, now))
            case ev.Said():
                self._tell("chat", **view.chat_line(event))
            case ev.Rematched():
                self._tell("rematch", next=event.next)
            case ev.Solved() if table.finish:
                self._tell("par", par=event.par, proven=event.proven)
            case ev.Solved() if table.started:
                pass
            case _:
                self._lobby_changed = True
                self._check_company(event)

    def _check_company(self, event: Event) -> None:
        table = self.race.table
        if isinstance(event, ev.Connected):
            # Only the last word counts, where one commit holds several for a player.
            session = self._sessions.get(event.player, event.session)
            if session != event.session and table.sessions.get(event.player) != session:
                self._unseat(event.player, "replaced")
        elif isinstance(event, ev.Left):
            self._progress_changed |= table.started
            for player in table.banned & self._seated.keys():
                self._unseat(player, "removed")
        elif isinstance(event, ev.Joined):
            self._progress_changed |= table.started
            for socket in [each for each, who in self._viewers.items() if who == event.player]:
                self.unwatch(socket)
                self._courier.push([socket], {"type": "resync", "match": self.room.code})

    def _unseat(self, player: str, why: str) -> None:
        self._courier.push([self._seated[player]], {"type": why, "match": self.room.code})
        self.room.present.pop(self._sessions.pop(player), None)
        del self._seated[player]

    def _send_lobby(self) -> None:
        if self._lobby_changed:
            self._lobby_changed = False
            self._send_rows("lobby", view.lobby(self.race), view.ROWS_SHOWN, {})

    def _send_progress(self, now: int) -> None:
        race = self.race
        moves = self._gallery.take_moves(race, now)
        if self._progress_changed:
            self._progress_changed = False
            fields = {"total": len(race.seats), "ends_at": race.table.ends_at}
            self._send_rows("progress", fields, _PROGRESS_ROWS, moves)
        elif moves:
            self._courier.start_round((self._gallery.groups[x], moves[x]) for x in moves)

    def _send_rows(
        self, kind: str, fields: Message, whole_up_to: int, moves: Mapping[Choice, list[Message]]
    ) -> None:
        heading = {"type": kind, "match": self.room.code, **fields}
        self._courier.start_round(
            scoreboard.parcels(self.race, heading, whole_up_to, self._seated, self._gallery, moves)
        )

    def _tell(self, kind: str, **fields: object) -> None:
        watching = (socket for socket in self._gallery if self._is_only_watching(socket))
        message = {"type": kind, "match": self.room.code, **fields}
        self._courier.push([*self._seated.values(), *watching], message)

    def _is_only_watching(self, socket: Socket) -> bool:
        return self._seated.get(self._viewers[socket]) is not socket

    def _count_spectators(self) -> None:
        self._node.presence.spectators_here[self.room.code] = len(self._gallery)


class Broadcasters:
    def __init__(self, node: Node, writer: Writer) -> None:
        self._node = node
        self._writer = writer
        self._by_room: dict[Room, MatchBroadcaster] = {}

    def of(self, room: Room) -> MatchBroadcaster:
        if room not in self._by_room:
            room.observer = self._by_room[room] = MatchBroadcaster(room, self._node, self._writer)
        return self._by_room[room]

    def find(self, room: Room) -> MatchBroadcaster | None:
        return self._by_room.get(room)

    def tick(self) -> None:
        now = self._node.clock()
        for room, audience in list(self._by_room.items()):
            if audience.empty:
                room.observer, room.used_at = None, now
                del self._by_room[room]
            else:
                audience.tick(now)
