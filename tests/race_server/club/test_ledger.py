"""Each result counts once, and the same, whatever the crashes and however many nodes project."""

import asyncio
import itertools
import random

import pytest

from race_server.admin.rebuilding import rebuild_club
from race_server.club import entries
from race_server.club.entries import LEDGER, Placing, Result
from race_server.club.indexes import Indexes, value_of
from race_server.club.ledger import Ledger
from race_server.store import EMPTY, Append, StoreError, open_store


@pytest.fixture
async def store(store_options):
    store = await open_store(**store_options)
    yield store
    await store.close()


def results(count):
    chance = random.Random(1)

    def placing(player):
        return Placing(
            player, player.title(), "person", False, False, "resigned", 1, 0, None, 0, False
        )

    fields = (
        tuple(map(placing, chance.sample(["ada", "bo", "cy", "di"], 3))) for _ in range(count)
    )
    return [Result(f"M{n}", n, n, "race", None, 104, False, True, x) for n, x in enumerate(fields)]


async def contents(store):
    prefix = (await Indexes.current(store)).prefix
    return {
        name.removeprefix(prefix): [
            (row.member, row.score, value_of(row)) for row in await store.rows(name, limit=1000)
        ]
        async for name in store.index_names(prefix)
    }


async def assert_as_if_rebuilt(store, count):
    stored = [entries.decode(entry).mark for entry in (await store.read(LEDGER)).entries]
    assert sorted(stored) == sorted(result.mark for result in results(count))
    found = await contents(store)
    await rebuild_club(store, lambda _: None)
    assert await contents(store) == found and len(found) > 10


class Meddled:
    """The real store, with `meddle(write)` around each write."""

    def __init__(self, store, meddle):
        self._store, self._meddle = store, meddle

    def __getattr__(self, name):
        method = getattr(self._store, name)
        if name not in ("put", "append"):
            return method
        return lambda *arguments, **options: self._meddle(lambda: method(*arguments, **options))


@pytest.mark.parametrize("committed", [False, True])
async def test_a_crash_at_any_write_counts_nothing_twice(store, committed):
    wanted, crashes = results(16), 0
    for fatal, result in enumerate(wanted):
        writes = itertools.count()

        async def crashing(write, fatal=fatal, writes=writes):
            number = next(writes)
            outcome = await write() if number < fatal + committed else None
            if number >= fatal:
                raise StoreError("crashed")
            return outcome

        try:
            await Ledger(Meddled(store, crashing)).add([result])
        except StoreError:
            crashes += 1
        await Ledger(store).add([result])
    assert 10 < crashes < len(wanted)
    await assert_as_if_rebuilt(store, len(wanted))


async def test_nodes_that_add_the_same_results_in_any_order_agree(store):
    async def node(seed):
        chance = random.Random(seed)

        async def dawdling(write):
            await asyncio.sleep(chance.random() / 200)
            return await write()

        ledger = Ledger(Meddled(store, dawdling))
        return {x.mark: await ledger.add([x]) for x in chance.sample(results(12), 12)}

    first, *others = await asyncio.gather(*map(node, range(3)))
    assert others == [first, first]
    await assert_as_if_rebuilt(store, 12)


async def test_writes_that_land_late_undo_nothing(store):
    held = []

    async def delayed(write):
        held.append(write)
        return await write()

    first, *later = results(6)
    await Ledger(Meddled(store, delayed)).add([first])
    await Ledger(store).add(later)
    for write in held:
        await write()
    await assert_as_if_rebuilt(store, 6)


async def test_indexes_ahead_of_a_ledger_that_lost_its_tail_are_made_anew(store):
    await Ledger(store).add(results(5))
    await store.delete_log(LEDGER)
    await store.append([Append(LEDGER, EMPTY, list(map(entries.encode, results(2))))])
    await Ledger(store).add(results(3))
    await assert_as_if_rebuilt(store, 3)


async def test_a_rebuild_in_the_middle_of_a_projection_counts_nothing_twice(store):
    *earlier, last = results(5)
    await Ledger(store).add(earlier)
    await store.append([Append(LEDGER, (await store.heads([LEDGER]))[0], [entries.encode(last)])])
    writes = itertools.count()

    async def after_a_rebuild(write):
        if next(writes) == 0:
            await rebuild_club(store, lambda _: None)
        return await write()

    await Ledger(Meddled(store, after_a_rebuild)).add(earlier)
    await assert_as_if_rebuilt(store, 5)
