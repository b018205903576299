"""The list of public races, which every node adds its own to."""

import heapq
from collections.abc import Mapping

import msgspec

from engine.race import Race
from race_server.matches.match_type import MatchAggregate, Matches
from race_server.matches.views import is_locked
from race_server.protocol.replies import PublicRace
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.lease_keeper import IDLE
from race_server.runtime.registry import Change
from race_server.runtime.sources import Stamp, depend_on, new_stamps
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.shared_work import SharedWork

# Milliseconds for which a race stays listed after the node that listed it has died.
_LEASE = 10_000
_SHOWN = 200


class ListedRace(PublicRace, frozen=True):
    """`people` are its creator, its owner and the host shown. A ban on any of them hides it."""

    people: tuple[str, ...] = ()

    def as_shown(self) -> PublicRace:
        return PublicRace(*msgspec.structs.astuple(self)[:-1])


_decode = msgspec.msgpack.Decoder(ListedRace).decode


class PublicRaces:
    """A race is listed once the store has confirmed that it is public."""

    def __init__(self, store: Store, clock: Clock, matches: Matches) -> None:
        self._clock = clock
        self._matches = matches
        self._index = ExpiringIndex(store, "listed")
        self._public: set[MatchAggregate] = set()
        # This node's entries as of the last change, and the codes to take out of the index.
        self._own: dict[str, ListedRace] = {}
        self._gone: set[str] = set()
        self._published: dict[str, ListedRace] = {}
        self._fresh_until = 0
        self._readings = SharedWork[list[ListedRace]]()
        self._follower = matches.follow(self._note_changes, when=_is_or_was_public)

    async def current(self) -> list[ListedRace]:
        """Lobbies first, then the newest. Changes made on this node are in it already."""
        depend_on(Stamp.of(self._index.name))
        return await self._readings.get(None, self._read)

    async def _read(self) -> list[ListedRace]:
        await self._follower.catch_up()
        if self._clock() >= self._fresh_until:
            self._refresh()
        own, gone = self._own, set(self._gone)
        rows = await self._index.rows(self._clock())
        stored = {row.member: _decode(row.value) for row in rows}
        races = (race for code, race in (stored | own).items() if code not in gone)
        return heapq.nsmallest(_SHOWN, races, key=_order)

    async def publish(self) -> None:
        """Renew this node's entries, and remove those that no longer belong."""
        self._refresh()
        own, gone = self._own, list(self._gone)
        await self._index.put(msgspec.to_builtins(own), self._clock() + _LEASE)
        await self._index.remove(gone)
        if gone or own != self._published:
            await self._stamp()
        self._gone.difference_update(gone)
        self._published = own

    async def remove_lapsed(self) -> None:
        if await self._index.remove_lapsed(self._clock()):
            await self._stamp()

    async def _stamp(self) -> None:
        await self._index.store.put_each(new_stamps(self._index.name))

    def _refresh(self) -> None:
        now = self._clock()
        self._public &= self._matches.leased
        races = {x.code: x.state for x in self._public if x.state and not x.damage}
        entries = (_entry(race) for race in races.values() if _is_listed(race, now))
        # No more could be shown, and each costs a write a second.
        listed = {entry.match: entry for entry in heapq.nsmallest(_SHOWN, entries, key=_order)}
        # A match that has left this node's memory may be alive on another.
        self._gone = (self._gone | self._own.keys() & races.keys()) - listed.keys()
        self._own, self._fresh_until = listed, now + _LEASE

    async def _note_changes(self, races: Mapping[MatchAggregate, Race]) -> None:
        self._fresh_until = 0
        for match, race in races.items():
            if race.info.settings.public and not race.info.finish:
                self._public.add(match)
            else:
                self._public.discard(match)
                # The node that listed it may be gone.
                self._gone.add(match.code)


def _is_or_was_public(change: Change[Race]) -> bool:
    return any(race and race.info.settings.public for race in (change.state, change.before))


def _order(race: PublicRace) -> tuple[bool, int]:
    return race.phase != "lobby", -race.created_at


def _is_listed(race: Race, now: int) -> bool:
    """A public race that everyone has left is not worth joining."""
    info = race.info
    # A host may be on the way back, but a quick lobby holds nobody's seat.
    is_awaited = now < race.at + IDLE and not (info.policy.unseats_absent and not race.seats)
    lively = bool(info.sessions) or is_awaited
    return info.settings.public and not info.finish and lively


def _entry(race: Race) -> ListedRace:
    info = race.info
    host = race.seat_of(info.host) or next(iter(race.seats.values()), None)
    return ListedRace(
        match=info.match,
        phase=info.phase,
        host_name=host.who.name if host else "",
        total=len(race.seats),
        goal=info.settings.goal,
        locked=is_locked(info),
        created_at=info.created_at,
        appeal=_appeal(race),
        ranked=info.settings.ranked,
        rank_by=info.settings.rank_by,
        people=tuple(
            filter(None, (info.creator, *info.hosts[:1], host.who.player if host else ""))
        ),
    )


def _appeal(race: Race) -> int:
    """How worth watching a race is. The front page features the race with the highest value."""
    info = race.info
    sealed = info.policy.sealed or info.policy.sealed_until is not None
    if sealed or info.phase != "racing" or len(race.seats) < 2:
        return 0
    return sum(x.who.kind == "person" and x.status == "racing" for x in race.seats.values())
