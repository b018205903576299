"""A room between its store and its clients: other writers, doubtful writes, damaged logs."""

import asyncio
import json

import msgpack
import pytest
from redis.asyncio import Redis

from engine.race import read_record
from race_server.matches.match_log import MATCH_LOG
from race_server.runtime.event_log import PAGE_ENTRIES
from race_server.store import EMPTY
from tests.conformance import SEED, WIN
from tests.support.proxy import Proxy
from tests.support.racing import board_after
from tests.support.server import running
from tests.support.stores import add, add_at_end
from tests.support.wire import eventually, lobby, race, record, row


async def test_players_on_two_nodes_never_see_a_conflict(launch, store_options, wires):
    nodes = [await launch(store_options), await launch(store_options)]
    players = [await wires(nodes[number % 2], f"P{number}") for number in range(4)]
    code = await race(*players)

    async def play(wire):
        for n, move in enumerate(WIN, 1):
            await wire.ok("move", match=code, n=n, moves=[move])

    await asyncio.gather(*map(play, players))
    finishes = [await wire.push("finished") for wire in players]
    assert all(finish == finishes[0] for finish in finishes)
    seats = read_record(await record(players[0], code)).seats.values()
    assert [seat.run.n for seat in seats] == [len(WIN)] * 4


async def test_after_a_quiet_minute_a_move_reaches_every_node(launch, store_options, wires, clock):
    one, other = await launch(store_options), await launch(store_options)
    ada, bo = await wires(one), await wires(other, "Bo")
    code = await race(ada, bo)
    clock.skip(61)
    # Without the poll of heads, only the store's own hint can bring the move over.
    other.node.store.heads = lambda logs: asyncio.Event().wait()
    await ada.play(code, WIN[:1])
    await bo.push("progress", lambda push: row(push, ada)["moves"] == 1)


async def test_time_never_runs_backward_on_a_node_whose_clock_is_behind(tmp_path, wires, clock):
    store = {"data": tmp_path}
    async with (
        running(store, clock=clock) as ahead,
        running(store, clock=lambda: clock() - 5000) as behind,
    ):
        ada, bo = await wires(ahead), await wires(behind, "Bo")
        code = await race(ada, bo)
        for n in range(5):
            for wire in (ada, bo):
                await wire.play(code, WIN[n : n + 1], n=n)
        await ada.ok("end", match=code)
        times = [json.loads(line)["at"] for line in (await record(bo, code)).splitlines()[1:]]
    assert len(times) > 10 and times == sorted(times)


async def test_a_seat_moves_between_nodes(launch, store_options, wires):
    one, other = await launch(store_options), await launch(store_options)
    ada = await wires(one)
    code = await race(ada)
    again = await wires(other, token=ada.token)
    await again.ok("look", match=code)
    await ada.play(code, WIN[:9])
    assert (await again.ok("join", match=code))["n"] == 9
    await ada.push("replaced")


async def test_a_commit_whose_reply_is_lost_gives_one_event_and_an_ok(launch, redis_url, wires):
    async with Proxy(int(redis_url.rpartition(":")[2])) as proxy:
        store = {"redis": f"redis://127.0.0.1:{proxy.port}", "prefix": "lost-replies"}
        direct = await launch({**store, "redis": redis_url})
        async with running(store) as server:
            ada = await wires(server)
            code = await race(ada)

            party = (await ada.ok("look", match=code))["party"]
            store, append = server.node.store, server.node.store.append

            async def lose_reply(type, log, **fields):
                before = await direct.node.store.heads([log])

                async def is_stored():
                    return await direct.node.store.heads([log]) != before

                async def append_unanswered(appends):
                    if any(each.log == log and each.entries for each in appends):
                        proxy.drop_replies()
                        store.append = append
                    return await append(appends)

                store.append = append_unanswered
                number = await ada.send(type, match=code, **fields)
                await eventually(is_stored)
                proxy.cut()
                assert (await ada.reply(number))["type"] == "ok"

            await lose_reply("move", f"match:{code}", n=1, moves=WIN[:1])
            await lose_reply("chat", f"party:{party}", text="once")
            state = await ada.ok("join", match=code)
    assert (state["n"], len(state["chat"]), len(ada.pushes("chat"))) == (1, 1, 1)


async def test_a_log_that_lost_its_tail_and_grew_back_is_folded_anew(launch, redis_url, wires):
    store = {"redis": redis_url, "prefix": "lost-tail"}
    server = await launch(store)
    ada, cy = await wires(server), await wires(server, "Cy")
    code = await race(ada)
    await ada.play(code, WIN[:10])
    key = f"lost-tail:log:{{match:{code}}}"
    async with Redis.from_url(redis_url) as redis:
        earlier = await redis.dump(key)
        await ada.play(code, WIN[10:12], n=10)
        await cy.ok("watch", match=code)
        # Another history of the same length is written elsewhere, and put in place in one step.
        await redis.restore(key.replace("lost-tail", "elsewhere"), 0, earlier)
        elsewhere = await wires(await launch({**store, "prefix": "elsewhere"}), token=ada.token)
        await elsewhere.play(code, ["s-w", "s-w"], n=10)
        await redis.rename(key.replace("lost-tail", "elsewhere"), key)
    await ada.refused("out_of_order", "move", match=code, n=12, moves=WIN[11:12])
    for wire in (ada, cy):
        await wire.push("resync")
    resumed = await ada.ok("join", match=code)
    assert resumed["board"]["stock"] == board_after(10).stock - 2
    assert (await cy.ok("watch", match=code))["boards"] == {ada.player: resumed["board"]}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (b"\xc1", "damaged"),
        (msgpack.packb([13, 0, 99, b"\x00\x01", False]), "damaged"),
        (msgpack.packb([99, 0]), "newer version"),
    ],
)
async def test_a_bad_entry_stops_its_own_match_and_is_left_alone(
    launch, store_options, wires, entry, cause
):
    server = await launch(store_options)
    ada, store = await wires(server), server.node.store
    bad, good = await race(ada), await race(ada)
    head = await add_at_end(store, MATCH_LOG.name(bad), entry)
    refusal = await ada.refused("damaged", "move", match=bad, n=1, moves=WIN[:1])
    assert cause in refusal["message"]
    await (await wires(await launch(store_options))).refused("damaged", "look", match=bad)
    await ada.play(good, WIN[:3])
    assert await store.heads([MATCH_LOG.name(bad)]) == [head]


async def test_a_stream_that_is_no_stream_stops_only_its_match(launch, redis_url, wires):
    ada = await wires(await launch({"redis": redis_url, "prefix": "no-stream"}))
    bad, good = await race(ada), await race(ada)
    async with Redis.from_url(redis_url) as redis:
        await redis.set(f"no-stream:log:{{match:{bad}}}", "something else")
    await ada.refused("damaged", "move", match=bad, n=1, moves=WIN[:1])
    await ada.play(good, WIN[:3])


async def test_a_match_in_a_newer_format_is_refused(node, wires):
    ada, store = await wires(node), node.node.store
    created = msgpack.unpackb((await store.read(MATCH_LOG.name(await lobby(ada)))).entries[0])
    await add(
        store, MATCH_LOG.name("K7QM3X"), EMPTY, msgpack.packb([*created[:-1], "a new field", 2])
    )
    assert "newer version" in (await ada.refused("damaged", "join", match="K7QM3X"))["message"]


async def test_a_long_match_is_read_in_pages_after_a_restart(store_options, wires):
    async with running(store_options) as server:
        ada = await wires(server)
        code = await race(ada, seed=SEED)
        for n in range(1, 1000, 2):
            await ada.send("move", match=code, n=n, moves=["s-w"])
            await ada.send("undo", match=code, n=n + 1)
        await ada.play(code, WIN[:5], n=1000)
    async with running(store_options) as server:
        ada = await wires(server, token=ada.token)
        resumed = await ada.ok("join", match=code)
        assert (resumed["n"], resumed["board"]) == (1005, board_after(5).to_json())
        await ada.ok("resign", match=code)
        sizes = [len(page.entries) async for page in MATCH_LOG.read_pages(server.node.store, code)]
        assert max(sizes) == PAGE_ENTRIES
        assert read_record(await record(ada, code)).seats[0].run.n == 1005
        await ada.refused("bad_request", "record", match=code, cursor="3.4.00000000")


async def test_a_node_with_a_slow_clock_makes_one_rematch(launch, wires, clock):
    server = await launch()
    ada = await wires(server)
    code = await race(ada)
    await ada.ok("resign", match=code)
    clock.skip(-3600)
    await ada.ok("rematch", match=code)
    assert len([name async for name in server.node.store.log_names("match:")]) == 2
