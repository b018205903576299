"""Making every index anew from the logs. Servers can keep running meanwhile."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from race_server.club.finished import FinishedMatch, record_finished
from race_server.club.indexes import PREFIX, Indexes, generation_of
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import project_all
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.parties.indexes import rebuild_parties
from race_server.runtime.registry import set_lease
from race_server.store import Store
from race_server.tournaments.indexes import rebuild_tournaments

# Told how much is done, and the total.
Progress = Callable[[int, int], None]

_AT_ONCE = 1_000
_GENTLY = 50


class Rebuilt(NamedTuple):
    matches: int
    damaged: list[str]


async def rebuild(store: Store, progress: Progress) -> Rebuilt:
    codes = await MATCH_LOG.codes(store)
    (head,) = await store.heads([LEDGER])
    entries = head.length if head else 0
    total = entries + len(codes)
    await rebuild_club(store, lambda done: progress(min(done, entries), total))
    finished: list[FinishedMatch] = []
    damaged, done = list[str](), count(entries + 1)
    async for race, _ in MATCH_LOG.load_each(store, codes, damaged):
        if race.info.finish:
            finished.append(FinishedMatch.of(race))
        else:
            await set_lease(store, MATCH_LEASES, race.info.match)
        progress(next(done) + len(damaged), total)
    # The ledger has nearly all of these already, and takes only those that it lacks.
    await record_finished(store, Ledger(store), finished)
    await project_all(await Indexes.current(store), _AT_ONCE, lambda _: None)
    others = await rebuild_parties(store) + await rebuild_tournaments(store)
    return Rebuilt(len(codes) - len(damaged), damaged + others)


async def rebuild_club(
    store: Store, reached: Callable[[int], None], *, gently: bool = False
) -> None:
    """Project the whole ledger into a new generation of indexes, then switch to it.

    Rebuilds can overlap: the current generation only rises, and only those below it are deleted.
    A node does it `gently`, in pages that hold no move up.
    """
    begun = [generation_of(name) async for name in store.index_names(PREFIX)]
    new = Indexes(store, max([(await Indexes.current(store)).generation, *begun]) + 1)
    await project_all(new, _GENTLY if gently else _AT_ONCE, reached)
    await new.make_current()
    current = await Indexes.current(store)
    for name in [name async for name in store.index_names(PREFIX)]:
        if generation_of(name) < current.generation:
            await store.delete_index(name)
