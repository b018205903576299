"""For commands that only read: saving what is sound of a damaged store, and naming what isn't."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from engine.refusal import Refusal
from race_server.club.entry_codec import is_damaged
from race_server.club.ledger import LEDGER
from race_server.store import EMPTY, Head, Store, StoreDamaged, StoreError
from race_server.store.archive import ArchiveError, CopyMissing, NoArchive
from race_server.store.raw_logs import read_whole

# Entries in a row that can't be read, after which the log's end is taken to be lost.
_LONGEST_GAP = 5_000
# The indexes whose members are codes, with what the names of their logs start with.
_INDEXES_OF_LOGS = {
    "unsettled": "match:",
    "finished": "match:",
    "parties": "party:",
    "unsettled-tournaments": "tournament:",
    "finished-tournaments": "tournament:",
}
_ROWS_AT_ONCE = 500


class Losses:
    """The `logs` that a command had to leave out. `outage` is the archive's failure, if any."""

    def __init__(self) -> None:
        self.logs: set[str] = set()
        self.outage: str | None = None

    @contextmanager
    def reading(self, log: str) -> Iterator[None]:
        """Ends the block, and notes the log, if it can't be read."""
        try:
            yield
        except NoArchive:
            raise
        except (StoreDamaged, CopyMissing, Refusal):
            self.logs.add(log)
        except ArchiveError as error:
            self.logs.add(log)
            self.outage = str(error)

    def report(self) -> str | None:
        """A line for the operator, if anything was left out."""
        names = ("a part of the ledger" if log == LEDGER else log for log in sorted(self.logs))
        cause = f"can't be read ({self.outage})" if self.outage else "are damaged"
        return f"these logs {cause} and were left out: {', '.join(names)}" if self.logs else None


async def all_log_names(store: Store, prefix: str = "") -> set[str]:
    """As `Store.log_names`, with the logs that it can't see and an index knows of.

    Such a log lay wholly in a lost page of a file, or is in a slot whose move a cluster hides.
    """
    names = {name async for name in store.log_names(prefix)}
    for index, kind in _INDEXES_OF_LOGS.items():
        with suppress(StoreError):
            total = await store.count(index) if kind.startswith(prefix) else 0
            for offset in range(0, total, _ROWS_AT_ONCE):
                rows = await store.rows(index, offset=offset, limit=_ROWS_AT_ONCE)
                logs = [log for row in rows if (log := kind + row.member) not in names]
                heads = zip(logs, await store.heads(logs), strict=True)
                names.update(log for log, head in heads if head != EMPTY)
    return names


async def sound_ledger(store: Store, losses: Losses) -> list[bytes]:
    """The ledger's undamaged entries. Each stands alone, so those after a gap are still of use."""
    try:
        entries = (await read_whole(store, LEDGER)).entries
    except StoreDamaged:
        losses.logs.add(LEDGER)
        entries = [entry async for entry in _readable_entries(store, LEDGER)]
    sound = [entry for entry in entries if not is_damaged(entry)]
    if len(sound) < len(entries):
        losses.logs.add(LEDGER)
    return sound


async def _readable_entries(store: Store, log: str) -> AsyncIterator[bytes]:
    """Reads an entry at a time, and tries each position after a gap until one can be read."""
    position, gap = 0, 0
    head: Head | None = EMPTY
    while gap < _LONGEST_GAP:
        page = None
        with suppress(StoreDamaged):
            if head is None and (marks := await store.marks(log, position, position)):
                head = Head(position, marks[0])
            page = await store.read(log, head, 1) if head else None
        position += 1
        if page and page.entries:
            yield page.entries[0]
            head, gap = page.head, 0
        elif page:
            return
        else:
            head, gap = None, gap + 1
