"""Each result counts once, and the same, whatever the crashes and however many nodes project."""

import asyncio
import itertools
import random

import msgpack
import pytest
from msgspec.structs import replace

from race_server.admin.rebuilding import rebuild_club
from race_server.club import entry_codec
from race_server.club.entries import Placing, Renamed, Result
from race_server.club.indexes import Indexes, value_of
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import CAREERS, IDENTITIES, ClubProjector, project_all
from race_server.runtime.claims import Claim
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


async def add(store, entries):
    """Append and project, as a node does. Gives each entry's outcome."""
    await Ledger(store).append(entries)
    await ClubProjector(store, CAREERS).catch_up()
    found = await store.get((await Indexes.current(store)).state, [x.key for x in entries])
    return [row and value_of(row) for row in found]


async def append_raw(store, *stored):
    await store.append([Append(LEDGER, (await store.heads([LEDGER]))[0], stored)])


async def contents(store):
    prefix = (await Indexes.current(store)).prefix
    return {
        name.removeprefix(prefix): [
            (row.member, row.score, value_of(row)) for row in await store.rows(name, limit=1000)
        ]
        async for name in store.index_names(prefix)
    }


async def assert_as_if_rebuilt(store, count):
    stored = [entry_codec.decode(entry).key for entry in (await store.read(LEDGER)).entries]
    assert sorted(stored) == sorted(result.key for result in results(count))
    await ClubProjector(store, IDENTITIES).catch_up()
    found = await contents(store)
    await rebuild_club(store, lambda _: None)
    assert await contents(store) == found and len(found) > 10


class Meddled:
    """The real store, with `meddle(write)` around each write."""

    def __init__(self, store, meddle):
        self._store, self._meddle = store, meddle

    def __getattr__(self, name):
        method = getattr(self._store, name)
        if name not in ("put", "put_each", "append"):
            return method
        return lambda *arguments, **options: self._meddle(lambda: method(*arguments, **options))


@pytest.mark.parametrize("committed", [False, True])
async def test_a_crash_at_any_write_counts_nothing_twice(store, committed):
    wanted, crashes = results(6), 0
    for fatal, result in enumerate(wanted):
        writes = itertools.count()

        async def crashing(write, fatal=fatal, writes=writes):
            number = next(writes)
            outcome = await write() if number < fatal + committed else None
            if number >= fatal:
                raise StoreError("crashed")
            return outcome

        try:
            await add(Meddled(store, crashing), [result])
        except StoreError:
            crashes += 1
        await add(store, [result])
    assert 3 <= crashes < len(wanted)
    await assert_as_if_rebuilt(store, len(wanted))


async def test_large_results_are_projected_a_few_at_a_time_to_the_same_rows(store):
    large = [
        replace(each, placings=tuple(replace(x, name="x" * 20_000) for x in each.placings))
        for each in results(4)
    ]
    await Ledger(store).append([*large, *results(10)[4:]])
    reached = []
    await project_all(await Indexes.current(store), 50, reached.append)
    assert reached == [1, 2, 3, 10]
    await assert_as_if_rebuilt(store, 10)


async def test_nodes_that_add_the_same_results_in_any_order_agree(store):
    async def node(seed):
        chance = random.Random(seed)

        async def dawdling(write):
            await asyncio.sleep(chance.random() / 200)
            return await write()

        slow = Meddled(store, dawdling)
        return {x.key: await add(slow, [x]) for x in chance.sample(results(12), 12)}

    first, *others = await asyncio.gather(*map(node, range(3)))
    assert others == [first, first]
    await assert_as_if_rebuilt(store, 12)


async def test_writes_that_land_late_undo_nothing(store):
    held = []

    async def delayed(write):
        held.append(write)
        return await write()

    first, *later = results(6)
    await add(Meddled(store, delayed), [first])
    await add(store, later)
    for write in held:
        await write()
    await assert_as_if_rebuilt(store, 6)


async def test_indexes_ahead_of_a_ledger_that_lost_its_tail_are_made_anew(store):
    await add(store, results(5))
    await store.delete_log(LEDGER)
    await store.append([Append(LEDGER, EMPTY, list(map(entry_codec.encode, results(2))))])
    await add(store, results(3))
    await assert_as_if_rebuilt(store, 3)


async def test_a_rebuild_in_the_middle_of_a_projection_counts_nothing_twice(store):
    *earlier, last = results(5)
    await add(store, earlier)
    await Ledger(store).append([last])
    writes = itertools.count()

    async def after_a_rebuild(write):
        if next(writes) == 0:
            await rebuild_club(store, lambda _: None)
        return await write()

    await add(Meddled(store, after_a_rebuild), earlier)
    await assert_as_if_rebuilt(store, 5)


async def test_the_ledger_takes_each_entry_once_whatever_became_of_the_indexes(store):
    await append_raw(store, *map(entry_codec.encode, results(300)))
    ledger = Ledger(store)
    state = (await Indexes.current(store)).state
    for count in range(301, 307):
        await (ledger if count % 2 else Ledger(store)).append(results(count) * 2)
        assert (await store.heads([LEDGER]))[0].length == count
        await (store.delete_index(state) if count % 3 else add(store, []))


async def test_an_entry_that_a_failover_took_is_added_again(store):
    ledger = Ledger(store)
    for projected in (False, True):
        await ledger.append(results(3))
        if projected:
            await add(store, [])
        await store.delete_log(LEDGER)
        await append_raw(store, entry_codec.encode(results(1)[0]))
        await ledger.append(results(3))
        assert list(map(entry_codec.decode, (await store.read(LEDGER)).entries)) == results(3)


async def test_one_node_projects_while_the_others_wait_and_a_frozen_one_is_replaced(store, clock):
    def projector(store):
        return ClubProjector(store, CAREERS, Claim(store, clock, "projector", 60_000))

    async def counted(write):
        writes.append(write)
        return await write()

    writes = []
    await Ledger(store).append(results(4))
    await asyncio.gather(*(projector(Meddled(store, counted)).catch_up() for _ in range(8)))
    assert len(writes) == 2

    await Ledger(store).append(results(5))
    assert await Claim(store, clock, "projector", 60_000).take()
    waiting = asyncio.create_task(projector(store).catch_up())
    await asyncio.wait([waiting], timeout=0.1)
    assert not waiting.done()
    clock.skip(60)
    await waiting
    await assert_as_if_rebuilt(store, 5)


async def test_an_entry_that_is_in_the_ledger_twice_counts_once(store):
    (result,) = results(1)
    await append_raw(store, *[entry_codec.encode(result)] * 2)
    await add(store, [])
    await append_raw(store, entry_codec.encode(result))
    await add(store, [])
    assert (await (await Indexes.current(store)).career(result.placings[0].player)).races == 1


def test_an_entry_from_before_a_field_was_added_gets_its_default():
    (result,) = results(1)
    fields = msgpack.unpackb(entry_codec.encode(result))
    assert fields[-6:] == ["done", 1, None, False, False, "time"]
    assert entry_codec.decode(msgpack.packb(fields[:-6])) == result


@pytest.mark.parametrize("newer", [[99, 5, "ada", "Ada L"], [1, 5, "ada", "Ada L", "a new field"]])
async def test_a_newer_entry_waits_unharmed_for_a_node_that_can_read_it(store, monkeypatch, newer):
    await add(store, results(2))
    await append_raw(store, entry_codec.encode(results(3)[-1]), msgpack.packb(newer))
    ledger = Ledger(store)
    for count in (4, 5, 5):
        await ledger.append(results(count))
    outcomes = await add(store, results(5))
    assert all(outcomes[:3]) and outcomes[3:] == [None, None]
    before = await contents(store)
    with pytest.raises(StoreError, match="upgrade this node"):
        await rebuild_club(store, lambda _: None)
    assert await contents(store) == before

    monkeypatch.setitem(entry_codec.UPCASTS, newer[0], lambda fields: [1, *fields[1:4]])
    assert all((await add(store, [*results(5), Renamed(5, "ada", "Ada L")]))[:5])
    assert (await store.heads([LEDGER]))[0].length == 6
    assert (await (await Indexes.current(store)).career("ada")).name == "Ada L"
    await ClubProjector(store, IDENTITIES).catch_up()
    upgraded = await contents(store)
    await rebuild_club(store, lambda _: None)
    assert await contents(store) == upgraded


@pytest.mark.parametrize("overtaken_at", [0, 9, -1])
async def test_a_rebuild_that_others_overtake_harms_nothing(store, overtaken_at):
    await add(store, results(5))
    writes, one_at_a_time = [], asyncio.Lock()

    async def counted(write):
        writes.append(write)
        return await write()

    await rebuild_club(Meddled(store, counted), lambda _: None)
    wanted = await contents(store)
    countdown = itertools.count(-(overtaken_at % len(writes)))

    async def overtaken(write):
        async with one_at_a_time:
            for _ in range(0 if next(countdown) else 2):
                await rebuild_club(store, lambda _: None)
            outcome = await write()
            assert await contents(store) == wanted
        return outcome

    await rebuild_club(Meddled(store, overtaken), lambda _: None)
    assert await contents(store) == wanted
    assert len([name async for name in store.index_names("club:")]) == len(wanted)
