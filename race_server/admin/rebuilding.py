"""Making every index anew from the logs. Servers can keep running meanwhile."""

from collections.abc import Callable
from typing import NamedTuple

from engine.race import Refusal
from race_server.club import projections
from race_server.club.entries import LEDGER, Result, result_of
from race_server.club.indexes import PREFIX, Indexes
from race_server.club.ledger import Ledger
from race_server.club.projecting import catch_up
from race_server.persistence import leases, match_log
from race_server.store import Row, Store, StoreError

# Told how much is done, and the total.
Progress = Callable[[int, int], None]

_AT_ONCE = 1_000


class Rebuilt(NamedTuple):
    matches: int
    damaged: list[str]


async def rebuild(store: Store, progress: Progress) -> Rebuilt:
    names = store.log_names(match_log.MATCH_LOGS)
    codes = [name.removeprefix(match_log.MATCH_LOGS) async for name in names]
    (head,) = await store.heads([LEDGER])
    entries = head.length if head else 0
    total = entries + len(codes)
    await rebuild_club(store, lambda done: progress(min(done, entries), total))
    finished: list[Row] = []
    results: list[Result] = []
    damaged = []
    for done, code in enumerate(codes, entries + 1):
        try:
            race, _ = await match_log.load_race(store, code)
        except Refusal:
            damaged.append(code)
            continue
        if race and race.table.finish:
            finished.append(projections.finished_row(race))
            results += filter(None, [result_of(race)])
        elif race:
            await leases.unsettled(store).hold({code: None}, 0)
        progress(done, total)
    # The ledger has nearly all of these already, and takes only those that it lacks.
    results.sort(key=lambda result: (result.at, result.match))
    ledger = Ledger(store)
    for start in range(0, len(finished), _AT_ONCE):
        await ledger.add(results[start : start + _AT_ONCE])
        await store.put(projections.FINISHED, finished[start : start + _AT_ONCE])
    return Rebuilt(len(codes) - len(damaged), damaged)


async def rebuild_club(store: Store, reached: Callable[[int], None]) -> None:
    """Project the whole ledger into the next generation of indexes, then switch to it."""
    old = await Indexes.current(store)
    # What an interrupted rebuild left behind.
    await _delete_all_but(old)
    new = old.following()
    if not await catch_up(new, _AT_ONCE, reached):
        raise StoreError(f"the log {LEDGER} lost its tail while it was read: rebuild again")
    await new.make_current()
    await _delete_all_but(new)


async def _delete_all_but(kept: Indexes) -> None:
    for name in [name async for name in kept.store.index_names(PREFIX)]:
        if not name.startswith(kept.prefix):
            await kept.store.delete_index(name)
