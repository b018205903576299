"""Leases by node, with the chores run by hand on a clock that stands still."""

import asyncio
from collections import Counter
from types import SimpleNamespace

import pytest

from engine.refusal import Refusal
from race_server.runtime.lease_renewer import IDLE, LeaseRenewer
from race_server.runtime.leases import Leases
from race_server.runtime.presence import LEASE, Presence
from race_server.store import StoreError, open_store


class Held:
    """An aggregate that loads when the test says so."""

    def __init__(self, code, used_at):
        self.code, self.used_at = code, used_at
        self.state, self.due, self.idle = "running", None, True
        self.damage = self.observer = self.present = self.answer = None

    def submit(self, _, answer):
        self.answer, self.idle = answer, False

    def loaded(self, refusal=None):
        self.idle = True
        self.answer(self.state, refusal)


class Node:
    """Stands in for the registry, and counts the rows that pass between it and the store."""

    def __init__(self, world):
        self.watchers, self.all, self.traffic, self.failing = [], {}, Counter(), None
        self._world = world
        self.presence = Presence(self, world.clock)
        self.renewer = LeaseRenewer(self, Leases(self, "leases"), world.clock, lambda _: False)

    def __getattr__(self, name):
        async def counted(*arguments, **options):
            if name == self.failing:
                raise StoreError("away")
            found = await getattr(self._world.store, name)(*arguments, **options)
            self.traffic[name] += 1 + sum(
                len(x) for x in (*arguments, found) if isinstance(x, list)
            )
            return found

        return counted

    def __iter__(self):
        return iter(list(self.all.values()))

    def open(self, code, in_use=True):
        return self.all.setdefault(code, Held(code, self._world.now if in_use else 0))

    def held(self, code):
        return self.all.get(code)

    def drop(self, aggregate):
        del self.all[aggregate.code]

    def load(self, *codes):
        for code in codes:
            self.watchers[0](self.open(code))

    async def chores(self):
        await self.presence.beat()
        await self.renewer.renew()
        await self.renewer.take_over_lapsed()
        await self.renewer.evict_unused()


@pytest.fixture
async def world(store_options):
    world = SimpleNamespace(store=await open_store(**store_options), now=1_800_000_000_000)
    world.clock = lambda: world.now
    yield world
    await world.store.close()


async def seconds(world, count, *nodes):
    for _ in range(count):
        world.now += 1000
        for node in nodes:
            await node.chores()


async def lapse_times(world):
    return {row.member: row.score - world.now for row in await world.store.rows("leases")}


async def test_holding_many_costs_no_more_and_a_silent_node_loses_all(world):
    holder, other, traffic = Node(world), Node(world), []
    for count in (100, 600):
        holder.load(*map(str, range(count)))
        await seconds(world, 1, holder)
        holder.traffic.clear()
        await seconds(world, 2, holder)
        traffic.append(dict(holder.traffic))
    assert traffic[0] == traffic[1]

    await seconds(world, 3, other)
    assert not other.all
    # None of them has finished loading, which holds up neither the others nor the heartbeat.
    await seconds(world, 3, other)
    begun = len(other.all)
    await seconds(world, 1, other)
    assert 0 < begun < len(other.all) < 100
    while loading := [each for each in other if not each.idle]:
        for each in loading:
            each.loaded()
        await asyncio.sleep(0)
    assert len(other.all) == 600


async def test_a_node_that_nobody_saw_alive_and_a_row_of_the_first_release_are_taken_over(world):
    dead = Node(world)
    dead.load("orphan")
    await dead.renewer.renew()
    await Leases(world.store, "leases").hold({"timed": None}, world.now + 2500)
    node = Node(world)
    await seconds(world, 2, node)
    assert set(node.all) == {"orphan"}
    await seconds(world, 1, node)
    assert set(node.all) == {"orphan", "timed"}


async def test_an_outage_of_the_store_moves_no_lease(world):
    first, second = Node(world), Node(world)
    second.load("a")
    await seconds(world, 2, first, second)
    world.now += 2 * LEASE
    await seconds(world, 3, first, second)
    assert not first.all


async def test_only_the_holder_puts_a_lease_to_sleep_and_a_change_wakes_it(world):
    holder, visitor = Node(world), Node(world)
    holder.load("a")
    visitor.load("a")
    await seconds(world, 1, holder, visitor)
    visitor.all["a"].used_at -= IDLE
    await seconds(world, 1, holder, visitor)
    assert not visitor.all and (await lapse_times(world))["a"] > 10**12
    holder.all["a"].used_at, holder.all["a"].due = 0, world.now + 21_000
    await seconds(world, 1, holder, visitor)
    assert await lapse_times(world) == {"a": 20_000}
    visitor.load("a")
    await seconds(world, 1, holder, visitor)
    assert (await lapse_times(world))["a"] > 10**12


async def test_a_living_node_keeps_no_lease_that_it_does_not_look_after(world):
    node = Node(world)
    node.load("unreleased", "forgotten", "damaged")
    await Leases(world.store, "leases").hold(dict.fromkeys(["not_found", "unavailable"]), 0)
    await seconds(world, 1, node)
    for code in ("not_found", "unavailable"):
        node.all[code].loaded(Refusal(code, code, ""))
    node.renewer.leased.discard(node.all["forgotten"])
    node.all["damaged"].damage = node.all["damaged"].observer = True
    node.failing = "remove"
    with pytest.raises(StoreError):
        await node.renewer.release([node.all["unreleased"]])
    node.failing = None
    await seconds(world, 1, node)
    assert await lapse_times(world) == dict.fromkeys(
        ["damaged", "forgotten", "unavailable", "unreleased"], -world.now
    )
