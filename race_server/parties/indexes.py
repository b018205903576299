"""The indexes that follow from parties' logs: each player's recent ones, and all by last use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from engine.party import Event, Party, season
from engine.party.events import LinesDeleted, Said
from engine.refusal import Refusal
from race_server.matches.codes import kind_of
from race_server.parties.party_log import PARTY_LOG, SNAPSHOTS, save_snapshot
from race_server.parties.party_type import PARTY_LEASES, has_work_ahead, is_at_rest
from race_server.runtime.registry import set_lease
from race_server.runtime.sources import Stamp, depend_on, new_stamps
from race_server.store import Head, Row, Store, StoreError
from race_server.store.archive import CopyMissing
from race_server.store.archive.rewriting import edit_of_events, rewrite_log
from race_server.store.archive.store import is_archived
from race_server.support import logger
from race_server.support.clock import Clock

_BY_LAST_USE = "parties"
_BY_OVERLAY_CODE = "overlay-codes"
_LOOKED_THROUGH = 50
# A party loads from its snapshot and at most about this many events.
SNAPSHOT_EVERY = 500
# Founding a party indexes it up to here: its first match, and its first events.
FIRST_MILESTONE = (1, 0)


def milestone(party: Party, head: Head) -> tuple[int, int]:
    """A value that changes whenever `note_use` is due: for each new match, and each snapshot."""
    return max(1, party.opened), head.length // SNAPSHOT_EVERY


async def note_founding(store: Store, party: Party, at: int) -> None:
    rows, visited = [Row(party.code, at)], list(map(_visited, party.hosts))
    await store.put_each(dict.fromkeys([*visited, _BY_LAST_USE], rows) | new_stamps(*visited))


async def note_overlay(store: Store, party: Party) -> None:
    if party.overlay_code:
        await store.put(_BY_OVERLAY_CODE, [Row(party.overlay_code, 0, party.code.encode())])


async def party_of_overlay(store: Store, code: str) -> str | None:
    """The party that this overlay code was made for. The party may have replaced the code since."""
    (row,) = await store.get(_BY_OVERLAY_CODE, [code])
    return row.value.decode() if row else None


async def note_visit(store: Store, player: str, code: str, at: int) -> None:
    await store.put_each({_visited(player): [Row(code, at)]} | new_stamps(_visited(player)))


async def last_visited(store: Store, player: str, limit: int) -> list[str]:
    depend_on(Stamp.of(_visited(player)))
    return [row.member for row in await store.rows(_visited(player), limit=limit, descending=True)]


async def last_party(store: Store) -> Party | None:
    """The party whose link the operator most likely wants to send again.

    A party of several people is preferred to those that a player's races against bots leave.
    """
    alone = None
    try:
        rows = await store.rows(_BY_LAST_USE, limit=_LOOKED_THROUGH, descending=True)
        async for party, _ in PARTY_LOG.load_each(store, (row.member for row in rows)):
            # A tournament's party opens no match, and a quick race's has no host and no link.
            if party.opened and party.hosts:
                if sum(person.member for person in party.people.values()) > 1:
                    return party
                alone = alone or party
    except StoreError as error:
        # The server is serving by now, and sits out an outage.
        logger.warning("the last party could not be looked up", reason=str(error))
        return None
    return alone


async def note_use(store: Store, party: Party, head: Head) -> None:
    await store.put(_BY_LAST_USE, [Row(party.code, party.at)])
    # With a snapshot, a race in a party that was once archived does not depend on the archive.
    log = PARTY_LOG.name(party.code)
    if await is_archived(store, log):
        worth_saving = not party.closed
    else:
        worth_saving = head.length >= SNAPSHOT_EVERY
    if worth_saving:
        await save_snapshot(store, party, head)


async def ready_to_archive(store: Store, codes: Sequence[str], moment: int) -> list[str]:
    """The parties that have been at rest since `moment`. Their snapshots are deleted."""
    unused = [x.member for x in await store.get(_BY_LAST_USE, codes) if x and x.score <= moment]
    loaded = PARTY_LOG.load_each(store, unused)
    resting = [party.code async for party, _ in loaded if party.at <= moment and is_at_rest(party)]
    if resting:
        await store.remove(SNAPSHOTS, resting)
    return resting


async def rebuild_parties(store: Store) -> list[str]:
    """Make these indexes anew from the logs. Gives the codes of the parties that are damaged."""
    await store.delete_index(SNAPSHOTS)
    damaged: list[str] = []
    async for party, head in PARTY_LOG.load_each(store, await PARTY_LOG.codes(store), damaged):
        await note_use(store, party, head)
        await note_overlay(store, party)
        for player, person in party.people.items():
            if person.member:
                await note_visit(store, player, party.code, person.seen_at)
        if has_work_ahead(party):
            await set_lease(store, PARTY_LEASES, party.code)
    return damaged


async def delete_unused_parties(store: Store, clock: Clock, period: int) -> None:
    """Deletes a page of the parties in which nothing has happened for `period` milliseconds.

    One with a season's totals loses only its chat. A row can be out of date, so the log decides.
    """
    since = clock() - period
    for row in await store.rows(_BY_LAST_USE, up_to=since):
        try:
            party, _ = await PARTY_LOG.load(store, row.member)
        except (Refusal, CopyMissing):
            # A newer node may be using it, and will list it again.
            await store.remove(_BY_LAST_USE, [row.member])
            continue
        has_tournament = await kind_of(store, row.member) == "tournament"
        if party and (party.at > since or has_work_ahead(party) or has_tournament):
            await store.put(_BY_LAST_USE, [Row(party.code, max(party.at, since + 60_000))])
            continue
        if party and season.has_totals(party):
            await _delete_chat(store, party.code, since)
            await store.put(_BY_LAST_USE, [Row(party.code, clock())])
            continue
        for player in party.people if party else ():
            await store.remove(_visited(player), [row.member])
        if party and party.overlay_code:
            await store.remove(_BY_OVERLAY_CODE, [party.overlay_code])
        await store.delete_log(PARTY_LOG.name(row.member))
        for index in (SNAPSHOTS, _BY_LAST_USE):
            await store.remove(index, [row.member])
        logger.info("party deleted", party=row.member)


async def _delete_chat(store: Store, code: str, until: int) -> None:
    def without_lines(events: Sequence[Event]) -> Iterator[Event]:
        for event in events:
            if isinstance(event, Said) and event.at <= until:
                yield LinesDeleted(event.at, event.player)
            else:
                yield event

    edit = edit_of_events(without_lines, PARTY_LOG.decode, PARTY_LOG.encode)
    await store.remove(SNAPSHOTS, [code])
    with suppress(Refusal, CopyMissing):
        if await rewrite_log(store, PARTY_LOG.name(code), edit):
            logger.info("party's chat deleted", party=code)


def _visited(player: str) -> str:
    return f"visited:{player}"
