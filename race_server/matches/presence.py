"""Who is connected, across nodes. A node that dies can't say that its players have gone."""

import itertools
import secrets
from collections import Counter
from collections.abc import Iterator

from engine.race.commands import Command, Connect, Disconnect
from race_server.persistence import leases
from race_server.runtime.aggregate import Room
from race_server.store import Store

# Milliseconds after its last heartbeat at which a node counts as dead.
_LIFE = 8_000


class Presence:
    """A session's name starts with its node's, so the log shows which node holds each player."""

    def __init__(self, store: Store) -> None:
        self.node = secrets.token_hex(4)
        self.spectators_here: Counter[str] = Counter()
        self._spectators_elsewhere: Counter[str] = Counter()
        self._alive = {self.node}
        self._nodes = leases.nodes(store)
        self._sessions = itertools.count(1)

    def new_session(self) -> str:
        return f"{self.node}.{next(self._sessions)}"

    def spectators(self, code: str) -> int:
        return self.spectators_here[code] + self._spectators_elsewhere[code]

    async def beat(self, now: int) -> None:
        self.spectators_here = +self.spectators_here
        await self._nodes.hold({self.node: self.spectators_here}, now + _LIFE)
        others = await self._nodes.held(now, limit=10_000)
        self._alive = {self.node, *others}
        others.pop(self.node, None)
        self._spectators_elsewhere = sum(map(Counter, others.values()), Counter())
        await self._nodes.release(await self._nodes.lapsed(now))

    def is_alive(self, room: Room, session: str) -> bool:
        node = session.partition(".")[0]
        return session in room.present if node == self.node else node in self._alive

    def reconcile(self, room: Room) -> None:
        """Mend what a crash or a failed write has left wrong in a room's sessions."""
        if corrections := list(self._corrections(room)):
            room.submit(corrections, lambda *_: None)

    def _corrections(self, room: Room) -> Iterator[Command]:
        if room.race is None or room.race.table.finish or not room.idle:
            return
        table = room.race.table
        for player, session in table.sessions.items():
            if not self.is_alive(room, session):
                yield Disconnect(player, session)
        for session, player in room.present.items():
            if player not in table.sessions and (player == table.host or room.race.seat_of(player)):
                yield Connect(player, session)
