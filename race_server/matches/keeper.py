"""Housekeeping: sees every match to its end with nobody connected, and keeps memory small."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from engine.race import Race, Refusal
from race_server.club import projections
from race_server.club.ledger import Ledger
from race_server.matches.presence import Presence
from race_server.persistence import leases
from race_server.runtime.aggregate import Room
from race_server.runtime.registry import Rooms
from race_server.store import Store, StoreError
from race_server.support import logger
from race_server.support.clock import Clock

ROUND_SECONDS = 1.0

# In milliseconds.
_LEASE = 4_000
_LISTING_LEASE = 10_000
_IDLE = 30_000
_LONGEST_SLEEP = 60_000
_DAMAGE_SLEEP = 3_600_000


class Keeper:
    """`retention` is for how many milliseconds finished matches are kept; None for ever."""

    def __init__(
        self,
        store: Store,
        ledger: Ledger,
        clock: Clock,
        rooms: Rooms,
        presence: Presence,
        retention: int | None,
    ) -> None:
        self._store = store
        self._ledger = ledger
        self._clock = clock
        self._rooms = rooms
        self._presence = presence
        self._retention = retention
        self._unsettled = leases.unsettled(store)
        self._listed = leases.listed(store)
        # The rooms here that are known to be in the index of unsettled matches.
        self._charges: set[Room] = set()
        self._shown: set[str] = set()
        self._listing_changed = False
        self._finishes = asyncio.Event()
        self._settling = asyncio.Lock()
        rooms.watchers.append(self._table_changed)

    async def run(self) -> None:
        chores = (self._renew, self._take_up, self._rooms.check_heads, self._evict, self._expire)
        loop = asyncio.get_running_loop()
        while True:
            next_round = loop.time() + ROUND_SECONDS
            for chore in (*chores, self.publish_listing):
                await self._attempt(chore)
            # For matches that were taken up already finished, or whose settling failed.
            self._finishes.set()
            await asyncio.sleep(next_round - loop.time())

    async def keep_settling(self) -> None:
        """Apart from `run`, since a long projection must not hold up the node's heartbeat."""
        while await self._finishes.wait():
            self._finishes.clear()
            await self._attempt(self.settle)

    async def settle(self) -> None:
        """Project the matches that have finished here. After it, a player's pages include them."""
        async with self._settling:
            races = {x: x.race for x in self._charges if x.race and x.race.table.finish}
            if not races:
                return
            await projections.project(self._store, self._ledger, list(races.values()))
            # A renewal that crosses this only makes some node settle the match once more.
            self._charges -= races.keys()
            await self._unsettled.release([room.code for room in races])
            # The node that listed one may be gone.
            public = [room.code for room, race in races.items() if race.table.settings.public]
            await self._listed.release(public)
            for room, race in races.items():
                reason = race.table.finish and race.table.finish.reason
                logger.info(
                    "match finished", match=room.code, reason=reason, players=len(race.seats)
                )

    async def public_races(self) -> list[dict[str, Any]]:
        """Lobbies first, then the newest."""
        if self._listing_changed:
            await self.publish_listing()
        races = (await self._listed.held(self._clock())).values()
        return sorted(races, key=lambda race: (race["phase"] != "lobby", -race["created_at"]))

    async def publish_listing(self) -> None:
        now, self._listing_changed = self._clock(), False
        races = (room.race for room in self._charges if room.race and not room.damage)
        shown = {race.table.match: _listing(race) for race in races if _is_listed(race, now)}
        gone, self._shown = self._shown - shown.keys(), set(shown)
        await self._listed.hold(shown, now + _LISTING_LEASE)
        await self._listed.release(list(gone))

    def _table_changed(self, room: Room) -> None:
        if room.race is None:
            return
        table = room.race.table
        self._listing_changed |= table.settings.public or room.code in self._shown
        if not table.finish:
            self._charges.add(room)
        elif room in self._charges:
            self._finishes.set()

    async def _attempt(self, chore: Callable[[], Awaitable[None]]) -> None:
        try:
            await chore()
        except StoreError as error:
            self._rooms.store_failed(error)
        except Exception as error:
            logger.bug("housekeeping failed", error, chore=chore.__name__)

    async def _renew(self) -> None:
        now = self._clock()
        await self._presence.beat(now)
        for room in list(self._charges):
            self._presence.reconcile(room)
        codes = (room.code for room in self._charges if not room.damage)
        await self._unsettled.hold(dict.fromkeys(codes), now + _LEASE)

    async def _take_up(self) -> None:
        """Load the matches that no node has renewed, which lets their deadlines pass."""
        now = self._clock()
        await asyncio.gather(*map(self._adopt, await self._unsettled.lapsed(now)))
        await self._listed.release(await self._listed.lapsed(now))

    async def _adopt(self, code: str) -> None:
        room = self._rooms.open(code, in_use=False)
        try:
            await room.ask()
        except Refusal as refusal:
            if refusal.code == "not_found":
                await self._unsettled.release([code])
            elif refusal.code == "damaged":
                logger.warning("a match can't be read", match=code, reason=refusal.message)
                await self._unsettled.hold({code: None}, self._clock() + _DAMAGE_SLEEP)
        else:
            self._charges.add(room)
            self._presence.reconcile(room)

    async def _evict(self) -> None:
        now = self._clock()
        for room in self._rooms:
            unused = room.idle and not room.observer and not room.present
            if not unused or (room.race and not room.damage and now < room.used_at + _IDLE):
                continue
            if room in self._charges and room.race and not room.damage:
                due = room.race.due
                wake_at = now + _LONGEST_SLEEP if due is None else min(due, now + _LONGEST_SLEEP)
                if room.race.table.finish or wake_at < now + _LEASE:
                    continue
                self._leave(room)
                await self._unsettled.hold({room.code: None}, wake_at)
            else:
                self._leave(room)

    def _leave(self, room: Room) -> None:
        self._charges.discard(room)
        self._shown.discard(room.code)
        self._rooms.drop(room)

    async def _expire(self) -> None:
        if self._retention is not None:
            moment = self._clock() - self._retention
            for code in await projections.delete_finished_before(self._store, moment):
                logger.info("match deleted", match=code)


def _is_listed(race: Race, now: int) -> bool:
    """A public race that everyone has left is not worth joining."""
    table = race.table
    lively = bool(table.sessions) or now < race.at + _IDLE
    return table.settings.public and not table.finish and lively


def _listing(race: Race) -> dict[str, Any]:
    table = race.table
    host = race.seat_of(table.host) or next(iter(race.seats.values()), None)
    return {
        "match": table.match,
        "phase": table.phase,
        "host_name": host.who.name if host else "",
        "total": len(race.seats),
        "goal": table.settings.goal,
        "locked": table.locked,
        "created_at": table.created_at,
    }
