"""A `create` and a result each take a handful of calls to the store."""

import pytest

from race_server.club.ledger import LEDGER
from tests.conformance import SEED
from tests.support.wire import eventually

COUNTED = [
    "append",
    "read",
    "heads",
    "get",
    "get_each",
    "rows",
    "rank",
    "count",
    "put",
    "put_each",
    "claim",
    "remove",
]


@pytest.fixture
async def counted(launch, monkeypatch):
    """A node without the work of each second, which is the same for one race as for many."""
    monkeypatch.setattr("race_server.runtime.runtime.CHORE_SECONDS", 3600)
    monkeypatch.setattr("race_server.runtime.follower.POLL_SECONDS", 3600)
    server, calls, running = await launch(), [], []
    store = server.node.store.live

    def count(name, method):
        async def call(*arguments, **options):
            calls.append(name)
            running.append(name)
            try:
                return await method(*arguments, **options)
            finally:
                running.pop()

        setattr(store, name, call)

    async def calls_until_quiet():
        seen = []
        await eventually(
            lambda: seen.append(None if running else len(calls)) or seen[-10:] == [len(calls)] * 10
        )
        made, calls[:] = calls[:], []
        return made

    for name in COUNTED:
        count(name, getattr(store, name))
    return server, calls_until_quiet


async def test_a_create_a_result_and_its_projection(counted, wires):
    server, calls_until_quiet = counted
    ada, bo = await wires(server), await wires(server, "Bo")
    await calls_until_quiet()

    code = (await ada.ok("create", seed=SEED, countdown=0))["match"]
    assert len(calls := await calls_until_quiet()) <= 8, calls

    for wire in (ada, bo):
        await wire.ok("join", match=code)
    await ada.ok("start", match=code)
    await ada.push("started")
    await calls_until_quiet()

    await ada.ok("end", match=code)
    assert len(calls := await calls_until_quiet()) <= 6, calls
    node = server.node
    assert node.parties.held(node.matches.held(code).state.info.party).state.closed
    assert (await node.store.heads([LEDGER]))[0].length == 1
    await calls_until_quiet()

    # Four of these are the query's own, and the rest serve all the results of a second.
    indexes = await node.queries.indexes()
    assert len(calls := await calls_until_quiet()) <= 12, calls
    assert (await indexes.career(ada.player)).races == 1
