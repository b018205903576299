"""Long work comes in slices, and nothing that a client repeats grows the store for ever."""

import asyncio
import gc
from unittest import mock

import pytest
from websockets.server import ServerProtocol

from engine.race import deadlines, read_record
from race_server.gateway import routes
from race_server.runtime import committer
from race_server.support import pacing
from race_server.support.limits import Limits
from tests.conformance import SEED
from tests.race_server.gateway.test_limits import LOOPBACK, at
from tests.support.wire import eventually, lobby, race, record

SHUFFLE = ["c1-c2", "c2-c1"]


async def test_ghosts_play_out_in_slices_into_a_record_that_verifies(node, wires, monkeypatch):
    monkeypatch.setattr(committer, "_TIME_TO_DECIDE", 0)
    ada, store = await wires(node), node.node.store
    steps = [(60_000 + n, move) for n, move in enumerate(["t1-c1", *SHUFFLE * 20])]
    kept = await ada.ok("keep", seed=SEED, runs=[{"name": "Bo", "steps": steps}] * 16)
    code = await race(ada, seed=None, ghosts=kept["match"])
    with mock.patch.object(store, "append", wraps=store.append) as append:
        # Two commands, of which the second has to wait for the finish.
        await ada.ok("leave", match=code)
        assert (await ada.ok("look", match=code))["phase"] == "finished"
    sizes = [len(each.entries) for call in append.call_args_list for each in call.args[0]]
    assert sum(sizes) > 16 * len(steps) and max(sizes) < 10

    text = await record(ada, code)
    with mock.patch.object(deadlines, "_next_step", wraps=deadlines._next_step) as looked_up:
        verified = read_record(text)
    assert [seat.run.n for seat in verified.seats.values()] == [len(steps)] * 16 + [0]
    assert looked_up.call_count < 4 * verified.length, "a step looks at no other ghost"


async def test_a_crowd_takes_turns_in_order_even_if_some_give_up(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_SLICE", 0)
    order = []

    async def work(number):
        await pacing.take_turn()
        order.append(number)
        asyncio.get_running_loop().call_soon(order.append, "others")

    tasks = [asyncio.create_task(work(number)) for number in range(50)]
    await asyncio.sleep(0)
    for task in tasks[1:40]:
        task.cancel()
    await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), 10)
    assert order == [each for number in (0, *range(40, 50)) for each in (number, "others")]


async def test_paced_work_that_is_woken_together_goes_on_in_turns_and_can_time_out(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_SLICE", 0)
    order, waiting, woken = [], [], asyncio.Event()

    async def work():
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0):
                await asyncio.Event().wait()
        await pacing.take_turn()
        waiting.append(True)
        await woken.wait()
        order.append("work")
        asyncio.get_running_loop().call_soon(order.append, "others")
        return "done"

    crowd = asyncio.gather(*(pacing.paced(work) for _ in range(50)))
    await eventually(lambda: len(waiting) == 50)
    woken.set()
    assert await crowd == ["done"] * 50
    assert order == ["work", "others"] * 50


async def test_requests_that_wait_for_long_keep_nobody_out(node, wires, monkeypatch):
    crowd, asked = [await wires(node) for _ in range(5)], []
    monkeypatch.setattr(routes, "RUNNING_HANDLERS", 2)
    monkeypatch.setattr(routes, "_SLOW_HANDLER", 0.01)
    dealt = asyncio.get_running_loop().create_future()
    node.node.solver.fresh_seed = lambda: asked.append(True) or dealt
    sent = [await wire.send("create") for wire in crowd]
    await eventually(lambda: len(asked) == len(crowd))
    dealt.set_result(SEED)
    assert {(await x.reply(n))["type"] for x, n in zip(crowd, sent, strict=True)} == {"ok"}


async def test_background_work_goes_a_few_at_a_time_and_a_failure_keeps_no_item_back():
    running, crowds = set(), []

    async def invert(number):
        running.add(number)
        crowds.append(len(running))
        await asyncio.sleep(0)
        running.remove(number)
        return 1 / number

    assert await pacing.gather_in_turns(invert, range(1, 99)) == [1 / n for n in range(1, 99)]
    with pytest.raises(ZeroDivisionError):
        await pacing.gather_in_turns(invert, range(99))
    assert len(crowds) == 98 + 99 and max(crowds) < routes.RUNNING_HANDLERS


async def test_a_crowd_with_no_time_to_spare_is_read_in_order_and_hears_each_line_once(
    node, wires, monkeypatch
):
    monkeypatch.setattr(pacing, "LONGEST_SLICE", 0)
    crowd = await asyncio.gather(*(wires(node, f"Guest {n}") for n in range(4)))
    code = await lobby(*crowd)
    lines = [f"{n} {'x' * 400}" for n in range(3)]
    sent = [(x, await x.send("chat", match=code, text=line)) for line in lines for x in crowd]
    assert {(await wire.reply(number))["type"] for wire, number in sent} == {"ok"}
    stored = [(x["player"], x["text"]) for x in (await crowd[0].ok("look", match=code))["chat"]]
    for wire in crowd:
        await eventually(lambda wire=wire: len(wire.pushes("chat")) >= len(sent))
        assert [(x["player"], x["text"]) for x in wire.pushes("chat")] == stored
        assert [text for player, text in stored if player == wire.player] == lines


async def test_a_closed_connection_is_freed_without_the_garbage_collector(node, wires):
    def parsers():
        return sum(isinstance(each, ServerProtocol) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before, ada = parsers(), await wires(node)
        await race(ada)
        await ada.refused("not_found", "look", match="ZZZZZZ")
        assert parsers() == before + 1
        await ada.close()
        await eventually(lambda: parsers() <= before)
    finally:
        gc.enable()


async def test_a_long_seat_comes_with_few_refusals_and_its_gestures_are_bounded(node, wires, clock):
    ada = await wires(node)
    code = await race(ada)
    await ada.play(code, ["t1-c1"])
    for n in range(2, 18):
        await ada.ok("move", match=code, n=n, moves=SHUFFLE * 64, auto=n > 2)
    clock.stop()
    first = await ada.refused("limit", "move", match=code, n=18, moves=SHUFFLE, auto=True)
    assert (first["n"], len(first["gestures"][-1])) == (17, 2048)
    assert "board" not in await ada.refused("out_of_order", "undo", match=code, n=99)
    clock.skip(2)
    assert (await ada.refused("out_of_order", "undo", match=code, n=99))["n"] == 17


async def test_every_loop_that_grows_a_log_meets_a_limit(launch, wires, clock):
    clock.stop()
    server = await launch(limits=Limits(player_changes=6))
    loops = [
        [("join", {}), ("leave", {})],
        [("watch", {}), ("unwatch", {})],
        [("ready", {"ready": True}), ("ready", {"ready": False})],
        [("settings", {"goal": 20}), ("settings", {"goal": 30})],
        [("lock", {"locked": True}), ("lock", {"locked": False})],
        [("title", {"title": "A"}), ("title", {"title": "B"})],
        [("party", {"follow": True}), ("party", {"follow": False})],
        [("hello", {"name": "A"}), ("join", {}), ("hello", {"name": "B"}), ("join", {})],
    ]
    for loop in loops:
        ada = await wires(server)
        made = await ada.ok("create", seed=SEED)
        codes = {"match": made["match"].lower(), "party": made["party"]}
        replies = [await ada.ask(kind, **codes, **fields) for kind, fields in loop * 7]
        refusals = [reply for reply in replies if reply["type"] == "error"]
        assert refusals and all("player_changes" in each["message"] for each in refusals), loop

    again = await wires(server, token=ada.token)
    refusal = await again.refused("rate_limited", "join", match=made["match"])
    await again.ok("look", match=made["match"])
    await (await wires(server)).ok("join", match=made["match"])
    clock.skip(refusal["retry_after"] / 1000)
    await again.ok("join", match=made["match"])


async def test_an_address_brings_only_so_many_players_and_rounds(launch, wires):
    limits = Limits(address_changes=4, address_matches=2)
    server = await launch(limits=limits, trusted_proxies=LOOPBACK)
    ada = await wires(server, **at("2001:db8::1"))
    made = await ada.ok("create", rounds=50)
    await ada.ok("end", match=made["match"])
    await ada.ok("end", match=(await ada.ok("next_round", series=made["series"]))["match"])
    refusal = await ada.refused("rate_limited", "next_round", series=made["series"])
    assert "address_matches" in refusal["message"]

    await wires(server, **at("2001:db8::2"))
    late = await wires(server, None, **at("2001:db8::3"))
    assert "address_changes" in (await late.refused("rate_limited", "hello", name="Cy"))["message"]
    for _ in range(5):
        await wires(server)


async def test_a_lobby_that_has_changed_too_often_can_still_start(launch, wires):
    server = await launch(limits=Limits(lobby_events=12))
    ada, bo = await wires(server), await wires(server)
    code = await lobby(ada)
    replies = [await ada.ask("settings", match=code, goal=goal) for goal in range(20, 32)]
    assert "lobby_events" in replies[-1]["message"]
    await bo.refused("limit", "join", match=code)
    back = await wires(server, token=ada.token)
    await back.ok("join", match=code)
    await back.ok("start", match=code)


async def test_a_crowd_of_hellos_shares_its_reads(node):
    store, identities = node.node.store, node.node.identities
    await identities.refresh()
    devices = [f"device{number}" for number in range(50)]
    with mock.patch.object(store, "get", wraps=store.get) as get:
        found = await asyncio.gather(*map(identities.look_up, devices))
    assert [identity.player for identity in found] == devices
    assert len([call for call in get.call_args_list if "device" in str(call.args[1])]) == 1
