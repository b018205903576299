"""Several servers on one store, which are killed and restarted."""

import asyncio
import time

from tests.conformance import SEED, WIN
from tests.support.full_race import race_through
from tests.support.racing import start_race
from tests.support.wire import eventually, lobby, race, row


async def test_a_race_outlives_the_node_that_created_it(spawn, connect, store_flags):
    one, other = await spawn(*store_flags, count=2)
    seats = await start_race(await connect("Ada", one, other), await connect("Bo", other, one))
    spectator = await (await connect("Cy", one, other)).watch(seats[0].code)
    await race_through(seats, one.kill)
    await spectator.until(lambda: spectator.phase == "finished" and spectator.live)
    assert [board.won for board in spectator.boards.values()] == [True, True]


async def test_a_rolling_restart_spoils_no_race(spawn, connect, wires, redis_url):
    nodes = await spawn("--redis", redis_url, "--redis-prefix", "rolling", count=2)
    seats = await start_race(await connect("Ada", *nodes), await connect("Bo", *nodes[::-1]))
    bystander = await wires(nodes[0])

    def restart_each():
        for node in nodes:
            assert node.stop() == 0
            node.start()

    await race_through(seats, restart_each)
    assert await bystander.closing() == (1012, "the server is restarting")


async def test_a_draining_node_answers_all_that_it_stored(spawn, wires, tmp_path):
    (node,) = await spawn("--data", tmp_path)
    ada = await wires(node)
    code = await race(ada)
    sent = [await ada.send("move", match=code, n=n, moves=[m]) for n, m in enumerate(WIN[:-1], 1)]
    await ada.reply(sent[0])
    assert await asyncio.to_thread(node.stop) == 0
    await ada.closing()
    answered = max(frame.get("n", 0) for frame in ada.pushes("ok"))
    await asyncio.to_thread(node.start)
    assert (await (await wires(node, token=ada.token)).ok("join", match=code))["n"] == answered


async def test_the_only_node_is_killed_in_the_countdown_and_comes_back(spawn, connect, tmp_path):
    (node,) = await spawn("--data", tmp_path)
    ada = await connect("Ada", node)
    seat = await ada.join(await ada.create(seed=SEED, countdown=1, time_limit=0.5, public=True))
    assert [each["match"] for each in await ada.races()] == [seat.code]
    await seat.start()
    node.kill()
    await asyncio.to_thread(node.start)
    await seat.until(lambda: seat.phase == "finished")
    assert seat.dealt and seat.you.status == "timed_out"

    async def is_unlisted():
        return not await ada.races()

    await eventually(is_unlisted)


async def test_the_players_of_a_killed_node_show_as_away(spawn, launch, wires, clock, tmp_path):
    (doomed,) = await spawn("--data", tmp_path)
    clock.skip(time.time() - clock() / 1000)  # the other node goes by the real date
    ada, bo = await wires(await launch({"data": tmp_path})), await wires(doomed, "Bo")
    code = await lobby(ada, bo)
    doomed.kill()
    clock.skip(10)
    await ada.push("lobby", lambda push: row(push, bo).get("connected") is False)
    assert row(await ada.ok("look", match=code), ada)["connected"]


async def test_a_seat_is_whole_after_a_kill_of_the_only_node(spawn, connect, tmp_path):
    (node,) = await spawn("--data", tmp_path)
    seats = await start_race(await connect("Ada", node))
    await race_through(seats, lambda: (node.kill(), node.start()))
