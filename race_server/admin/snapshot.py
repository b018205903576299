"""Reads all logs of a busy store as a state that the server could have been in.

No store can freeze all its logs, and none need be frozen. Logs only grow, so a state is a length
for each log, and it is sound if it holds the cause of each entry that it holds. Four steps choose
those lengths, each in one pass:

1. The ledger is read first, so it counts no result that the matches lack.
2. The matches are listed before the other logs, since a match is made after its party, its
   tournament and its day's deal. Then the heads of all are noted.
3. Each party is read with its tournament. If they have moved on since their matches' heads were
   noted, those heads are noted anew, with any new match, until both stood still meanwhile.
4. The ledger gains what explains the only other changes to logs: the orders of scrubs, and the
   results of matches that retention deleted.
"""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from engine.party.events import AttemptOpened, MatchOpened
from engine.refusal import Refusal
from engine.tournament.events import HeatsOpened
from race_server.admin.backup_file import Log
from race_server.admin.rebuilding import Progress
from race_server.admin.salvage import Losses, all_log_names, sound_ledger
from race_server.club.entries import Moderated, Result
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.ledger import LEDGER
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG
from race_server.runtime.server_log import SERVER_LOG
from race_server.store import EMPTY, Head, Page, Store
from race_server.store.raw_logs import each_head, read_whole
from race_server.tournaments.tournament_type import TOURNAMENT_LOG

# The logs that name matches. A tournament has the code of its party, and is made after it.
_OWNERS = (PARTY_LOG, TOURNAMENT_LOG)
# A party that never stands still is taken with its matches a moment ahead of it, as after a crash.
_MOST_TRIES = 20


@dataclass
class _Owner:
    """A party's or a tournament's log as far as it is read, and the logs that it names."""

    name: str
    entries: list[bytes] = field(default_factory=list)
    head: Head = EMPTY
    named: set[str] = field(default_factory=set)


class Snapshot:
    """`logs` gives each log once. What can't be read is left out, and noted in `losses`."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self.losses = Losses()
        self._store = store
        self._progress = progress
        self._heads: dict[str, Head | None] = {}
        self._done: set[str] = set()
        self._deleted: set[str] = set()

    async def logs(self) -> AsyncIterator[Log]:
        async for name, entries in self._all_logs():
            self._done.add(name)
            self._progress(len(self._done), max(len(self._done), len(self._heads)))
            if entries:
                yield name, entries

    async def _all_logs(self) -> AsyncIterator[Log]:
        store = self._store
        yield SERVER_LOG, await self._read(SERVER_LOG)
        ledger = await sound_ledger(store, self.losses)
        matches = await all_log_names(store, MATCH_LOG.prefix)
        others = [x for x in await all_log_names(store) if not x.startswith(MATCH_LOG.prefix)]
        await self._note_heads([*others, *matches])
        prefixes = tuple(kind.prefix for kind in _OWNERS)
        for code in sorted({x.partition(":")[2] for x in others if x.startswith(prefixes)}):
            async for log in self._party_with_matches(code):
                yield log
        for name in sorted(self._heads.keys() - self._done - {LEDGER}):
            yield name, await self._read(name)
        later = (await sound_ledger(store, self.losses))[len(ledger) :]
        yield LEDGER, [*ledger, *filter(self._explains_a_change, later)]

    async def _party_with_matches(self, code: str) -> AsyncIterator[Log]:
        owners = [_Owner(PARTY_LOG.name(code))]
        if TOURNAMENT_LOG.name(code) in self._heads:
            owners.append(_Owner(TOURNAMENT_LOG.name(code)))
        for _ in range(_MOST_TRIES):
            for owner in owners:
                await self._read_on(owner)
            named = set[str]().union(*(owner.named for owner in owners)) - self._done
            stood_still = all(owner.head == self._heads.get(owner.name) for owner in owners)
            if stood_still and named <= self._heads.keys():
                break
            self._heads |= {owner.name: owner.head for owner in owners}
            await self._note_heads(list(named))
        for owner in owners:
            yield owner.name, owner.entries
        for name in sorted(named):
            yield name, await self._read(name)

    async def _read_on(self, owner: _Owner) -> None:
        with self.losses.reading(owner.name):
            page: Page | None = Page((), owner.head, more=True)
            while page and page.more:
                if page := await self._store.read(owner.name, owner.head):
                    owner.entries += page.entries
                    owner.head = page.head
                    owner.named.update(_logs_named(owner.name, page.entries))
            if page is None:  # a scrub has rewritten it, or retention has deleted it
                entries, owner.head, _ = await read_whole(self._store, owner.name)
                owner.entries, owner.named = list(entries), set(_logs_named(owner.name, entries))
            self.losses.logs.discard(owner.name)
            return
        owner.entries, owner.head, owner.named = [], EMPTY, set()

    async def _note_heads(self, names: Sequence[str]) -> None:
        self._heads |= {name: head async for name, head in each_head(self._store, names)}

    async def _read(self, name: str) -> Sequence[bytes]:
        """A log up to its noted length, which a scrub keeps. A damaged log is left out whole."""
        head = self._heads.get(name)
        with self.losses.reading(name):
            entries = () if head == EMPTY else (await read_whole(self._store, name)).entries
            if not entries:
                self._deleted.add(name)
            return entries[: head.length] if head else entries
        return ()

    def _explains_a_change(self, stored: bytes) -> bool:
        """Whether to keep a late entry. An order's `Scrubbed` is not, so a restore redoes it."""
        with suppress(UnreadableEntry):
            match entry := decode(stored):
                case Moderated():
                    return entry.scrubs
                case Result():
                    return MATCH_LOG.name(entry.match) in self._deleted
        return False


def _logs_named(owner: str, entries: Iterable[bytes]) -> Iterator[str]:
    kind = PARTY_LOG if owner.startswith(PARTY_LOG.prefix) else TOURNAMENT_LOG
    for entry in entries:
        with suppress(Refusal):  # the entry is copied all the same: a newer version may read it
            match event := kind.decode(entry):
                case MatchOpened():
                    yield MATCH_LOG.name(event.match)
                    if event.series and PARTY_LOG.name(event.series) != owner:
                        yield f"alias:{event.series}"
                case AttemptOpened():
                    yield MATCH_LOG.name(event.match)
                case HeatsOpened():
                    yield from (MATCH_LOG.name(each.match) for each in event.openings)
