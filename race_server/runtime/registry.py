"""The rooms that this node holds in memory, kept in step with the store and the clock."""

import asyncio
from collections.abc import Callable, Iterator, Sequence

from engine.race import Race, RaceLimits, Refusal
from race_server.persistence.match_log import MATCH_LOGS
from race_server.runtime.aggregate import Room, Surroundings
from race_server.runtime.committer import Committer
from race_server.store import Store, StoreError
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks

# Milliseconds between log lines about a store that stays away.
_QUIET = 5_000
_HEADS_AT_ONCE = 200


class Rooms:
    """`watchers` are told of each room whose table has changed, or that has just been loaded."""

    def __init__(
        self, store: Store, clock: Clock, limits: RaceLimits, metrics: Metrics, tasks: Tasks
    ) -> None:
        self.watchers: list[Callable[[Room], None]] = []
        self._rooms: dict[str, Room] = {}
        self._store = store
        self._clock = clock
        self._metrics = metrics
        self._quiet_until = 0
        self._committer = Committer(store, clock, metrics, tasks)
        self._around = Surroundings(
            store, clock, limits, tasks, self._committer.add, self._changed, self.store_failed
        )
        store.listen(self._hinted)

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._rooms.values()))

    def __len__(self) -> int:
        return len(self._rooms)

    def open(self, code: str, *, in_use: bool = True) -> Room:
        """The room for a code. Ask it something at once: an idle room may be dropped."""
        room = self._rooms.get(code)
        if room is None:
            room = self._rooms[code] = Room(code, self._around)
        if in_use:
            room.used_at = self._clock()
        return room

    async def find(self, code: str) -> Race | None:
        """A match as it is now, or None if there is none."""
        try:
            return await self.open(code).ask()
        except Refusal as refusal:
            if refusal.code == "not_found":
                return None
            raise

    async def find_readable(self, code: str) -> Race | None:
        """As `find`, for what must carry on without a match whose log is damaged."""
        try:
            return await self.find(code)
        except Refusal as refusal:
            if refusal.code == "damaged":
                return None
            raise

    def held(self, code: str) -> Room | None:
        return self._rooms.get(code)

    def drop(self, room: Room) -> None:
        del self._rooms[room.code]

    def tick(self, until_next: float) -> None:
        """Wake the rooms whose deadlines come before the next tick, each at its own time."""
        now, loop = self._clock(), asyncio.get_running_loop()
        horizon = now + until_next * 1000
        for room in self._rooms.values():
            due = room.race.due if room.race else None
            if due is not None and due < horizon:
                loop.call_later(max(0, due + 1 - now) / 1000, room.proceed)
        self._committer.hurry()

    async def check_heads(self) -> None:
        """A hint can be lost, so now and then compare every head with the store's."""
        rooms = [room for room in self if room.idle and room.race and not room.damage]
        for start in range(0, len(rooms), _HEADS_AT_ONCE):
            some = rooms[start : start + _HEADS_AT_ONCE]
            heads = await self._store.heads([room.log for room in some])
            for room, head in zip(some, heads, strict=True):
                if head != room.head and room.idle:
                    room.hint()

    def store_failed(self, error: StoreError) -> None:
        self._metrics.store_errors.inc()
        if (now := self._clock()) >= self._quiet_until:
            self._quiet_until = now + _QUIET
            logger.warning("the store failed", reason=str(error))

    def _changed(self, room: Room) -> None:
        for watcher in self.watchers:
            watcher(room)

    def _hinted(self, changed: Sequence[str] | None) -> None:
        codes = self._rooms if changed is None else (x.removeprefix(MATCH_LOGS) for x in changed)
        for code in list(codes):
            if room := self._rooms.get(code):
                room.hint()
