"""Rewrites the logs and indexes as the renames, erasures and voids in the backlog demand.

An order stays in the backlog until all is done, and each step is safe to repeat. So whoever comes
next finishes what a crash has left.

- It reads every log, archived ones too, since no index says where a player has chatted or has a
  ghost. A void reads only the parties and the ledger. The ledger is held in memory meanwhile.
- A running match's log is swapped in one step, with the moves made meanwhile, and its clients
  resync. On SQLite, moves wait for that step.
- An archived log is rewritten and archived anew, and then its old files are deleted. If the archive
  is down, all else is scrubbed and the order stays in the backlog.
- The ledger keeps its marks, so that `hello` never waits. Its indexes are rebuilt beside the old.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.refusal import Refusal
from race_server.admin.moderation.edits import Edits
from race_server.admin.moderation.survey import Survey
from race_server.admin.rebuilding import Progress, rebuild_club
from race_server.club import entry_codec
from race_server.club.entries import Moderated, Scrubbed, erased_name
from race_server.club.identity_rows import IdentityRows
from race_server.club.indexes import Indexes
from race_server.club.ledger import LEDGER, Ledger
from race_server.identity.devices import forget_link_codes
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG, SNAPSHOTS
from race_server.recognition.petitions import forget_petitions
from race_server.reports.report_log import REPORT_LOG
from race_server.store import Head, Row, Store
from race_server.store.archive import ArchiveError, CopyMissing
from race_server.store.archive.rewriting import edit_of_events, rewrite_log
from race_server.store.archive.store import ArchivedStore
from race_server.store.base import StoreNotPurged
from race_server.store.raw_logs import each_head, read_whole
from race_server.tournaments.tournament_type import TOURNAMENT_LOG
from race_server.webhooks.outbox import edit_waiting

# The ghosts found so far, with their players: once a name is gone, it can't lead to them again.
_GHOSTS = "scrub-ghosts"
# Nothing reads these, but a store of format 2 can have them.
_OLD_INDEXES_WITH_NAMES = ("ledger-keys", "ledger-queue")
_MOST_PASSES = 5


async def let_nodes_settle() -> None:
    """Waits for each node to hear of an order, and to store what it began under the old name."""
    await asyncio.sleep(1.2)


class Leftovers(NamedTuple):
    """What a finished scrub could not reach, and the operator must hear of."""

    unreadable_logs: Sequence[str] = ()
    # Why the store's files still hold an erased name, and what to do about it.
    not_purged: str | None = None
    # Another store's copies, in the same archive, of logs that had an erased name.
    foreign_files: Sequence[str] = ()


class Scrub:
    """Carries out some orders. With `gently`, it pauses after each log for as long as that took."""

    def __init__(
        self, store: Store, orders: Sequence[Moderated], progress: Progress, *, gently: bool = False
    ) -> None:
        self._store, self._orders, self._progress, self._gently = store, orders, progress, gently
        self._erased = {x.subject for x in orders if x.action == "erase"}
        self._voided = {x.subject for x in orders if x.action == "void"}
        self._names = {x.subject: x.name for x in orders if x.action == "rename"}
        self._names |= {player: erased_name(player) for player in self._erased}
        self._survey = Survey(self._names, self._voided)
        self._read_up_to: dict[str, Head | None] = {}
        self._unreadable: set[str] = set()
        self._outage: ArchiveError | None = None

    async def run(self) -> Leftovers:
        """Raises `StoreError`.

        If the archive is out of reach it does all the rest, and the orders stay in the backlog.
        """
        store = self._store
        for row in await store.rows(_GHOSTS, limit=await store.count(_GHOSTS)):
            if row.value.decode() in self._names:
                self._survey.owners[row.member] = row.value.decode()
        for number in range(_MOST_PASSES if self._names else 1):
            if self._names:
                await let_nodes_settle()
            # Always a second pass: `MissedErasures` counts on two waits.
            if not await self._pass() and number:
                break
        await self._renew_indexes()
        if self._outage:
            with contextlib.suppress(StoreNotPurged):  # the run that finishes reports it
                await self._purge()
            raise self._outage
        foreign_files = []
        if isinstance(store, ArchivedStore):
            for log in sorted(self._survey.logs - self._unreadable):
                foreign_files += await store.delete_old_copies(log)
        await store.remove(_GHOSTS, list(self._survey.owners))
        not_purged = None
        try:
            await self._purge()
        except StoreNotPurged as refusal:
            not_purged = str(refusal) if self._erased else None
        await Ledger(store).append([Scrubbed(order.key) for order in self._orders])
        return Leftovers(
            sorted(self._unreadable), not_purged, foreign_files if self._erased else ()
        )

    async def _purge(self) -> None:
        if self._names:
            await self._store.purge()

    async def _pass(self) -> bool:
        """Reads the logs that have changed since the last pass. Gives whether it rewrote any."""
        store, survey = self._store, self._survey
        logs, known = await self._changed_logs(), set(survey.logs)
        for done, log in enumerate(logs, 1):
            await self._on_log(log, self._read)
            self._progress(done, len(logs))
        entries = (await read_whole(store, LEDGER)).entries
        await asyncio.to_thread(lambda: survey.read_ledger(list(map(entry_codec.decode, entries))))
        await asyncio.to_thread(survey.trace_ghosts)
        await store.put(_GHOSTS, [Row(x, 0, who.encode()) for x, who in survey.owners.items()])
        await self._follow_erasures()
        edits = Edits(
            self._names | {ghost: self._names[who] for ghost, who in survey.owners.items()},
            self._erased,
            self._voided,
            {row: self._names[who] for row, who in survey.ghost_rows.items()},
            set[str]().union(*survey.names.values()),
            {code for code, owner in survey.tournaments.items() if owner in self._erased},
        )
        await edit_waiting(store, edits.in_webhook)
        stale = survey.logs.intersection(logs) | survey.logs - known
        changed = False
        # Parties go first: their tables know ghosts by the names that the matches still have.
        for kind, edit in (
            (PARTY_LOG, edits.in_party),
            (TOURNAMENT_LOG, edits.in_tournament),
            (MATCH_LOG, edits.in_match),
            (REPORT_LOG, edits.in_reports),
        ):
            on_bytes = edit_of_events(edit, kind.decode, kind.encode)
            for log in sorted(x for x in stale if x.startswith(kind.prefix)):
                changed |= await self._on_log(log, rewrite_log, on_bytes)
        # With new marks, every node would project the ledger anew, and refuse `hello` meanwhile.
        on_bytes = edit_of_events(edits.in_ledger, entry_codec.decode, entry_codec.encode)
        return await rewrite_log(store, LEDGER, on_bytes, keep_marks=True) or changed

    async def _follow_erasures(self) -> None:
        """A rename must not write its name over an erasure that has been ordered since."""
        identities = IdentityRows(await Indexes.current(self._store))
        for player in self._names.keys() - self._erased:
            if (await identities.account(player)).erased:
                self._erased.add(player)
                self._names[player] = erased_name(player)

    async def _changed_logs(self) -> list[str]:
        kinds: Sequence[Any] = (
            (MATCH_LOG, PARTY_LOG, TOURNAMENT_LOG, REPORT_LOG) if self._names else [PARTY_LOG]
        )
        logs = [name for kind in kinds async for name in self._store.log_names(kind.prefix)]
        changed = []
        async for log, head in each_head(self._store, logs):
            if head is None:
                self._unreadable.add(log)
            elif self._read_up_to.get(log) != head:
                self._read_up_to[log] = head
                changed.append(log)
        return changed

    async def _read(self, store: Store, log: str) -> bool:
        entries = (await read_whole(store, log)).entries
        await asyncio.to_thread(self._survey.read_log, log, entries)
        return False

    async def _on_log(self, log: str, work: Callable[..., Any], *arguments: object) -> bool:
        """Does work on one log. A log that can't be reached is noted, and the scrub goes on."""
        began, changed = time.monotonic(), False
        try:
            changed = await work(self._store, log, *arguments)
        except (Refusal, CopyMissing, LookupError):
            self._unreadable.add(log)
        except ArchiveError as error:
            self._outage = error
        if self._gently:
            await asyncio.sleep(time.monotonic() - began)
        return changed

    async def _renew_indexes(self) -> None:
        store = self._store
        parties = [x for x in self._survey.logs if x.startswith(PARTY_LOG.prefix)]
        await store.remove(SNAPSHOTS, [log.removeprefix(PARTY_LOG.prefix) for log in parties])
        if self._names:
            for index in _OLD_INDEXES_WITH_NAMES:
                await store.delete_index(index)
            await forget_link_codes(store, self._names)
            await forget_petitions(store, self._names)
        await rebuild_club(store, lambda _: None, gently=self._gently)
