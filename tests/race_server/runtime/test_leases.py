"""Leases and followers of a tiny aggregate, with the chores run by hand on a clock that stands."""

import asyncio
from collections import Counter
from types import SimpleNamespace

import pytest

from race_server.matches.codes import no_match
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.event_log import EventLog
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.lease_keeper import IDLE
from race_server.runtime.presence import LEASE, Presence
from race_server.runtime.runtime import Runtime
from race_server.store import EMPTY, Append, Row, StoreError, open_store
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks
from tests.support.wire import eventually

START = 1_800_000_000_000
# A job's state is its last event: "open", "done", or the time of its deadline.
JOBS = EventLog("job", str.encode, lambda x: decode(x), lambda events, was: [was, *events][-1])


def decode(entry):
    if entry == b"damaged":
        raise JOBS.damage()
    return entry.decode()


def due(state):
    return int(state) if state.isdigit() else None


def catch_up(state, now):
    return ("done", ["done"]) if due(state) and due(state) <= now else (state, [])


JOB = AggregateType(
    JOBS,
    advance=lambda state, command, now: (command, [command]),
    catch_up=catch_up,
    due=due,
    missing=no_match,
    leases="leases",
    is_settled=lambda state: state == "done",
)


class Node:
    """A runtime on a store that counts the rows passing through, and can be made to fail."""

    def __init__(self, world):
        self.traffic, self.failing, self._chores = Counter(), None, []
        self._world = world
        self.presence = Presence(self, world.clock)
        runtime = Runtime(self, world.clock, Metrics(), world.tasks, self.presence)
        runtime.every_second = lambda *chores: self._chores.extend(chores)
        self.jobs = runtime.register(JOB)

    def listen_to_chosen(self, notify):
        return set()

    def __getattr__(self, name):
        async def counted(*arguments, **options):
            if name == self.failing:
                raise StoreError("away")
            found = await getattr(self._world.store, name)(*arguments, **options)
            lists = (x for x in (*arguments, found) if isinstance(x, list))
            self.traffic[name] += 1 + sum(map(len, lists))
            return found

        return counted

    @property
    def leased(self):
        return {job.code for job in self.jobs.leased}

    async def create(self, *codes, state="open"):
        await asyncio.gather(*(self.jobs.create(code, [state.encode()]) for code in codes))

    async def chores(self):
        for chore in (self.presence.beat, *self._chores):
            await chore()


@pytest.fixture
async def world(store_options):
    world = SimpleNamespace(store=await open_store(**store_options), now=START, tasks=Tasks())
    world.clock = lambda: world.now
    yield world
    await world.tasks.close()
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
        await holder.create(*map(str, range(len(holder.jobs), count)))
        await seconds(world, 1, holder)
        holder.traffic.clear()
        await seconds(world, 2, holder)
        traffic.append(dict(holder.traffic))
    assert traffic[0] == traffic[1]

    await seconds(world, LEASE // 1000 - 1, other)
    assert not other.jobs
    await seconds(world, 2, other)
    await eventually(lambda: len(other.leased) == 600)


async def test_a_lapsed_lease_goes_to_one_of_the_nodes_that_want_it(world):
    nodes, codes = [Node(world) for _ in range(4)], [*map(str, range(20))]
    await Node(world).create(*codes)
    await ExpiringIndex(world.store, "leases").put(dict.fromkeys(codes), 0)
    await asyncio.gather(*(node.presence.beat() for node in nodes))
    await asyncio.gather(*(node.chores() for node in nodes))
    await eventually(lambda: sum(len(node.leased) for node in nodes) >= len(codes))
    assert sorted(job.code for node in nodes for job in node.jobs) == sorted(codes)


async def test_the_leases_of_both_older_formats_are_taken_over(world):
    await Node(world).create("held", "timed")
    rows = [Row("held", 10**15 + 0xB7BC_C051, b"\xc0"), Row("timed", START + 2500, b"\xc0")]
    await world.store.put("leases", rows)
    node = Node(world)
    await seconds(world, 2, node)
    assert await eventually(lambda: node.leased) == {"held"}
    await seconds(world, 1, node)
    await eventually(lambda: node.leased == {"held", "timed"})


async def test_an_outage_of_the_store_moves_no_lease(world):
    first, second = Node(world), Node(world)
    await second.create("a")
    await seconds(world, 2, first, second)
    before = await world.store.rows("leases")
    world.now += 2 * LEASE
    await seconds(world, 3, first, second)
    assert await world.store.rows("leases") == before and not first.jobs


async def test_only_the_holder_puts_a_lease_to_sleep_and_a_load_wakes_it(world):
    holder, visitor = Node(world), Node(world)
    await holder.create("a", state=str(START + 23_000))
    await visitor.jobs.find("a")
    await seconds(world, 1, holder, visitor)
    visitor.jobs.held("a").used_at -= IDLE
    await seconds(world, 1, holder, visitor)
    assert not visitor.jobs and (await lapse_times(world))["a"] > 10**12
    holder.jobs.held("a").used_at = 0
    await seconds(world, 1, holder, visitor)
    assert not holder.jobs and await lapse_times(world) == {"a": 20_000}
    await visitor.jobs.find("a")
    await seconds(world, 1, holder, visitor)
    assert (await lapse_times(world))["a"] > 10**12


async def test_a_living_node_keeps_no_lease_that_it_does_not_look_after(world):
    node, lapsed = Node(world), ExpiringIndex(world.store, "leases")
    await node.create("forgotten")
    await seconds(world, 1, node)
    node.jobs.leased.clear()
    await node._chores[1]()
    assert await lapse_times(world) == {"forgotten": -world.now}
    await lapsed.remove(["forgotten"])

    await world.store.append([Append(JOBS.name("damaged"), EMPTY, [b"damaged"])])
    for code in ("damaged", "missing", "unreadable"):
        await lapsed.put({code: None}, 0)
        node.failing = "read" if code == "unreadable" else None
        await seconds(world, 1, node)
        await eventually(lambda code=code: code in node.leased)
        await node._chores[-1]()
    assert await lapse_times(world) == {"damaged": 3_598_000, "unreadable": -world.now}


async def test_a_lease_outlasts_a_failing_policy_and_its_next_holder_does_the_work(world):
    async def fails(job, state):
        tried.append(job.code)
        if job.code == "stuck":
            raise StoreError("away")

    async def works(states):
        done.update({job.code: state for job, state in states.items()})

    first, second, tried, done = Node(world), Node(world), [], {}
    follower = first.jobs.follow_each(fails, when=lambda change: change.state == "done")
    second.jobs.follow(works, when=lambda change: change.is_leased)
    await first.create("stuck", "fine")
    await seconds(world, 1, first, second)
    for code in ("stuck", "fine"):
        await first.jobs.open(code).ask("done")
    await follower.catch_up()
    await follower.catch_up()
    assert tried.count("fine") == 1 and tried.count("stuck") > 1
    first.failing = "remove"
    with pytest.raises(StoreError):
        await seconds(world, 1, first)
    first.failing = None
    await seconds(world, 1, first, second)
    assert set(await lapse_times(world)) == {"stuck"} and not done

    await seconds(world, LEASE // 1000, second)
    assert await eventually(lambda: done) == {"stuck": "done"}
    await seconds(world, 1, second)
    assert await lapse_times(world) == {}


async def test_a_policy_never_sees_what_the_store_has_not_confirmed(world):
    async def policy(states):
        seen.extend(states.values())

    async def without_replicas(appends):
        return [StoreError("no replica")] * len(appends)

    node, seen = Node(world), []
    await node.create("a")
    follower, job = node.jobs.follow(policy, when=lambda change: True), node.jobs.held("a")
    await seconds(world, 1, node)
    await world.store.append([Append(job.log, job.head, [b"done"])])
    node.append = without_replicas
    job.notify()
    await eventually(lambda: job.state == "done")
    await follower.catch_up()
    await seconds(world, 1, node)
    assert not seen and set(await lapse_times(world)) == {"a"}
    del node.append
    await follower.catch_up()
    assert await eventually(lambda: seen) == ["done"]
