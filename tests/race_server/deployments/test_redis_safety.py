"""What an operator sees of a Redis that may lose moves, or keeps an erased name."""

import asyncio
import urllib.error
import urllib.request

import pytest

from tests.conformance import WIN
from tests.support import command
from tests.support.redis_server import RedisServer
from tests.support.redis_setups import PASSWORD
from tests.support.server import ServerProcess, running
from tests.support.wire import eventually, race

PLAIN = ("appendonly no", "appendfsync everysec")
NAME, CHAT = "Wilhelmina", "meet me at the lighthouse"


def health(server):
    try:
        with urllib.request.urlopen(f"{server.url.rstrip('/')}/healthz") as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.status, error.read().decode()


def is_on_disk(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


async def test_a_plain_redis_is_refused_in_one_line_unless_the_risk_is_accepted(spawn, tmp_path):
    with RedisServer(tmp_path, *PLAIN, password=PASSWORD) as redis:
        refused = ServerProcess("--redis", redis.url)
        assert await asyncio.to_thread(refused.run) == 1
        (line,) = refused.output.splitlines()
        assert "CONFIG SET appendonly yes appendfsync always" in line and PASSWORD not in line
        (server,) = await spawn("--redis", redis.url, env={"SKIPPY_ALLOW_DATA_LOSS": "1"})
        assert (await asyncio.to_thread(health, server))[0] == 200


async def test_commands_that_write_are_refused_and_those_that_read_are_not(tmp_path, wires):
    with RedisServer(tmp_path / "redis", *PLAIN) as redis:
        async with running({"redis": redis.url}, allow_data_loss=True) as server:
            code = await race(await wires(server))

        def skippy(*arguments):
            return asyncio.to_thread(command.skippy, *arguments, "--redis", redis.url)

        assert (await skippy("backup", tmp_path / "backup")).status == 0
        assert code in (await skippy("admin", "matches")).out
        restore = "restore", tmp_path / "backup", "--redis-prefix", "copy"
        for writing in (restore, ("admin", "end", code)):
            assert "--allow-data-loss" in command.complaint(await skippy(*writing))
        assert (await skippy(*restore, "--allow-data-loss")).status == 0


async def test_a_node_takes_no_move_while_a_setting_is_wrong(tmp_path, wires, caplog):
    with RedisServer(tmp_path) as redis:
        async with running({"redis": redis.url}) as server:
            ada = await wires(server)
            code = await race(ada)
            redis.client.config_set("appendfsync", "everysec")
            status, text = await asyncio.to_thread(health, server)
            assert status == 503 and "may lose moves" in text
            await ada.refused("unavailable", "move", match=code, n=1, moves=WIN[:1])
            assert "CONFIG SET appendfsync always" in str(
                [each.fields for each in caplog.records if each.name == "skippy"]
            )
            redis.client.config_set("appendfsync", "always")
            await eventually(lambda: asyncio.to_thread(lambda: health(server)[0] == 200))
            await ada.play(code, WIN[:1])


@pytest.mark.parametrize("rules", ["", "-bgrewriteaof"])
async def test_an_erased_name_leaves_the_disk_or_the_operator_is_told(
    tmp_path, wires, caplog, rules
):
    user = f"user default on nopass ~* &* +@all {rules}"
    with RedisServer(tmp_path, user, "rdbcompression no") as redis:
        async with running({"redis": redis.url}) as server:
            leaver = await wires(server, NAME)
            code = await race(leaver)
            await leaver.ok("chat", match=code, text=CHAT)
            await leaver.play(code, WIN)
            redis.client.save()
            assert is_on_disk(tmp_path, NAME) and is_on_disk(tmp_path, CHAT)
            caplog.set_level("INFO", "skippy")
            await leaver.ok("erase", player=leaver.player)
            await eventually(lambda: "logs scrubbed" in caplog.text)
        told = "an erased name is still on the store's disk" in caplog.text
        assert is_on_disk(tmp_path, NAME) == is_on_disk(tmp_path, CHAT) == told == bool(rules)
        if rules:
            erase = "admin", "erase", leaver.player, "--yes", "--redis", redis.url
            again = await asyncio.to_thread(command.skippy, *erase)
            assert again.status == 1 and "allow +bgrewriteaof" in again.err
