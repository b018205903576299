"""Nodes on a Redis that fills up, or comes back with less than it had."""

import asyncio
import shutil

import pytest

from engine.party.commands import SetTitle
from race_server.process.announcing import announce
from race_server.process.config import Config
from race_server.runtime.server_log import find_secret
from tests.conformance import WIN
from tests.support import command
from tests.support.redis_faults import full, restart_empty
from tests.support.redis_server import RedisServer
from tests.support.server import come_to_rest, running
from tests.support.stores import until_writable
from tests.support.wire import eventually, race, record


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


async def test_a_full_redis_is_read_and_a_node_starts_and_frees_it(redis, launch, wires, clock):
    async with running({"redis": redis.url}) as server:
        ada = await wires(server)
        code = await race(ada)
        await ada.play(code, WIN)
        # A full Redis would keep the next node from finishing what this one has left undone.
        await come_to_rest(server)
        await ada.ok("profile")
        await server.node.identities.refresh()
        text = await record(ada, code)
    with full(redis):
        server = await launch({"redis": redis.url}, retention_days=1)
        ada = await wires(server, token=ada.token)
        for request in ("look", "watch", "join"):
            assert (await ada.ok(request, match=code))["phase"] == "finished"
        assert await record(ada, code) == text
        await ada.ok("profile")
        clock.skip(2 * 86_400)
        await eventually(lambda: not redis.client.keys("skippy:log:{match:*"))


async def test_on_a_full_redis_a_read_is_not_refused_with_a_write(redis, launch, wires):
    server = await launch({"redis": redis.url})
    ada = await wires(server)
    code = await race(ada)
    party = server.node.parties.open((await ada.ok("look", match=code))["party"])
    await come_to_rest(server)
    with full(redis):
        write = party.ask(SetTitle(party.state.owner, "Friday"))
        refusal, read = await asyncio.gather(write, party.ask(), return_exceptions=True)
    assert (refusal.code, read) == ("unavailable", party.state) and read.title is None


async def test_a_node_that_loses_redis_as_it_starts_carries_on(redis, launch, caplog):
    server = await launch({"redis": redis.url})
    redis.kill()
    await announce(Config(), server.node.store, server.url, None, None)
    assert "the store's settings could not be checked" in caplog.text
    redis.start()


async def test_nodes_share_one_secret_after_redis_came_back_empty(redis, launch, caplog):
    node = (await launch({"redis": redis.url})).node
    before = await find_secret(node.store)
    restart_empty(redis)
    await eventually(lambda: "the store has lost its data" in caplog.text)
    assert await find_secret(node.store) == before

    # This time a new node gets there first.
    newcomer = (await launch({"redis": redis.url, "prefix": "newcomer"})).node
    redis.client.copy("newcomer:log:{server}", "skippy:log:{server}", replace=True)
    await eventually(lambda: node.secret == newcomer.secret != before)


async def test_a_snapshot_that_is_too_old_is_named_once(redis, launch, wires, caplog, tmp_path):
    server = await launch({"redis": redis.url})
    ada = await wires(server)
    code = await race(ada)
    await asyncio.to_thread(redis.restart)
    await until_writable(server.node.store)
    shutil.copytree(redis.folder / "appendonlydir", tmp_path / "older")
    await ada.play(code, WIN[:5])
    assert "has lost" not in caplog.text
    redis.kill()
    shutil.copytree(tmp_path / "older", redis.folder / "appendonlydir", dirs_exist_ok=True)
    redis.start()
    await eventually(lambda: "Redis has lost acknowledged moves" in caplog.text)
    (line,) = [each for each in caplog.records if "has lost" in each.message]
    assert "older data" in line.fields["reason"]


async def test_evicted_values_are_named_and_a_rebuild_mends_them(redis, launch, wires, caplog):
    server = await launch({"redis": redis.url})
    ada = await wires(server)
    await ada.play(await race(ada), WIN)
    profile = await ada.ok("profile")
    redis.client.delete(*redis.client.keys("skippy:values:*"))
    await ada.refused("unavailable", "profile")
    assert "as when Redis evicts keys" in str(
        [each.fields for each in caplog.records if each.name == "skippy"]
    )
    assert (await asyncio.to_thread(command.skippy, "rebuild", "--redis", redis.url)).status == 0
    assert {**await ada.ok("profile"), "id": 0} == {**profile, "id": 0}
