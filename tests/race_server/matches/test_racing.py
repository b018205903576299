"""A race over the wire, from the lobby to the record."""

import asyncio
import hashlib

import pytest

from engine.game import Board, deal
from engine.race import read_record
from tests.conformance import SEED, WIN
from tests.support.racing import board_after
from tests.support.wire import JSON, MSGPACK, lobby, race, record, row


async def test_two_players_race_to_a_win(launch, store_options, wires):
    server = await launch(store_options)
    ada, bo = await wires(server, "Ada", codec=MSGPACK), await wires(server, "Bo", codec=JSON)
    created = await ada.ok("create", seed=f" {SEED.upper()} ", countdown=0)
    code = created["match"]
    assert created["commitment"] == hashlib.sha256(SEED.encode()).hexdigest()
    joined = await ada.ok("join", match=code)
    assert (joined["phase"], joined["board"], joined["n"]) == ("lobby", None, 0)
    await bo.ok("join", match=code.lower())
    await bo.push("lobby", lambda push: [p["name"] for p in push["players"]] == ["Ada", "Bo"])
    for wire in (ada, bo):
        await wire.ok("ready", match=code)
    for wire in (ada, bo):
        starts_at = (await wire.push("countdown"))["starts_at"]
        started = await wire.push("started")
        assert started["board"] == deal(SEED).board.to_json()
        assert started["ends_at"] == starts_at + 1_200_000
    replies = await bo.play(code, WIN)
    assert [r["drawn"] for r in replies if r["drawn"]] == list(deal(SEED).stock)
    await ada.push("progress", lambda push: row(push, bo)["status"] == "finished")
    await ada.play(code, WIN[:40])
    await ada.ok("resign", match=code)
    finished = await ada.push("finished")
    assert finished == await bo.push("finished")
    assert finished["seed"] == SEED
    assert [(s["name"], s["place"], s["home"], s["moves"]) for s in finished["standings"]] == [
        ("Bo", 1, 104, len(WIN)),
        ("Ada", 2, board_after(40).home, 40),
    ]
    assert read_record(await record(ada, code)).seat_of(bo.player).run.board.won


async def test_moves_made_in_the_same_instant_all_land(launch, store_options, wires):
    server = await launch(store_options)
    players = [await wires(server, f"P{number}") for number in range(12)]
    code = await race(*players, goal=26)
    length = next(n for n in range(len(WIN)) if board_after(n).home == 26)
    await asyncio.gather(*(wire.play(code, WIN[:length]) for wire in players))
    standings = (await players[0].push("finished"))["standings"]
    assert [(s["status"], s["moves"]) for s in standings] == [("finished", length)] * 12


async def test_requests_sent_without_waiting_apply_in_order(node, wires):
    ada = await wires(node, None)
    await ada.send("hello", name="Ada")
    code = (await ada.ok("create", seed=SEED, countdown=0))["match"]
    await ada.send("join", match=code)
    await ada.send("start", match=code)
    await ada.send("move", match=code, n=1, moves=["s-w"])
    await ada.send("undo", match=code, n=2)
    await ada.send("chat", match=code, text="between")
    await ada.send("move", match=code, n=3, moves=WIN[:1])
    resumed = await ada.ok("join", match=code)
    assert (resumed["n"], resumed["gestures"]) == (3, [WIN[:1]])
    assert not ada.pushes("error")


@pytest.mark.parametrize("joined", [True, False])
async def test_a_retry_gets_its_first_answer_and_a_wrong_number_the_seat(node, wires, joined):
    ada = await wires(node)
    code = await race(ada)
    drawn = (await ada.ok("move", match=code, n=1, moves=["s-w"]))["drawn"]
    undone = (await ada.ok("undo", match=code, n=2))["board"]
    assert undone == deal(SEED).board.to_json()
    await ada.ok("move", match=code, n=3, moves=WIN[:1])
    wire = ada if joined else await wires(node, token=ada.token)
    for n, moves in ((1, ["t1-c1"]), (5, ["s-w"]), (0, ["s-w"]), (-1, ["s-w"])):
        refusal = await wire.refused("out_of_order", "move", match=code, n=n, moves=moves)
        assert (refusal["n"], refusal["board"]) == (3, board_after(1).to_json())
    await ada.ok("resign", match=code)
    assert (await wire.ok("move", match=code, n=1, moves=["s-w"]))["drawn"] == drawn
    assert (await wire.ok("undo", match=code, n=2))["board"] == undone
    assert (await wire.ok("join", match=code))["n"] == 3


async def test_a_refusal_uses_no_number_and_fails_those_behind_it(node, wires):
    ada = await wires(node)
    code = await race(ada)
    bad = await ada.send("move", match=code, n=1, moves=["t1-c1", "t2-c1"])
    behind = await ada.send("move", match=code, n=2, moves=["s-w"])
    refusal = await ada.reply(bad)
    assert (refusal["code"], refusal["message"]) == ("illegal_move", "a cell holds only one card")
    assert Board.from_json(refusal["board"]) == deal(SEED).board
    assert (await ada.reply(behind))["code"] == "out_of_order"
    await ada.refused("bad_request", "move", match=code, n=1, moves=["s-w", "w-c1"])
    await ada.refused("bad_request", "move", match=code, n=1, moves=["t1 to c1"])
    await ada.ok("move", match=code, n=1, moves=["t1-c1", "s-w"])


async def test_a_new_socket_takes_the_seat_and_keeps_it(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo)
    await ada.play(code, WIN[:5])
    again = await wires(node, token=ada.token)
    assert (await again.ok("join", match=code))["board"] == board_after(5).to_json()
    await ada.push("replaced")
    await ada.close()
    await again.play(code, WIN[5:20], n=5)
    progress = await again.push("progress", lambda push: row(push, again)["moves"] == 20)
    assert row(progress, again)["connected"]
    await again.close()
    await bo.push("lobby", lambda push: not row(push, ada)["connected"])
    await (await wires(node, token=ada.token)).ok("join", match=code)
    await bo.push("progress", lambda push: row(push, ada)["moves"] == 20)
    assert row(await bo.ok("look", match=code), ada)["connected"]


async def test_a_client_that_drops_in_an_append_leaves_the_match_right(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo)
    for n, move in enumerate(WIN[:60], 1):
        await ada.send("move", match=code, n=n, moves=[move])
    await ada.reply(6)
    await ada.close()
    await bo.play(code, WIN[:10])
    again = await wires(node, token=ada.token)
    await again.play(code, WIN[:61])
    assert (await again.ok("join", match=code))["board"] == board_after(61).to_json()


async def test_nobody_acts_as_host_or_on_a_seat_that_is_not_theirs(node, wires):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await lobby(ada, bo)
    for type, fields in {
        "start": {},
        "settings": {"goal": 26},
        "add_bot": {"level": 1},
        "lock": {},
        "kick": {"player": ada.player},
        "hand_over": {"player": bo.player},
        "end": {},
    }.items():
        await bo.refused("forbidden", type, match=code, **{"host": ada.player, **fields})
    await ada.ok("start", match=code)
    for type in ("move", "undo", "resign", "ready"):
        await cy.refused("forbidden", type, match=code, n=1, moves=["s-w"], player=ada.player)
    impostor = await wires(node, "Ada", token=ada.player)
    await impostor.refused("forbidden", "end", match=code)
    await bo.refused("forbidden", "hello", name="Bo", token=ada.token)


async def test_the_host_locks_kicks_hands_over_and_ends(node, wires):
    ada, bo, cy, di = [await wires(node, name) for name in ("Ada", "Bo", "Cy", "Di")]
    code = await lobby(ada, bo, cy)
    await ada.ok("settings", match=code, goal=52, grace=30, undo="off")
    await bo.push("lobby", lambda push: push["settings"]["goal"] == 52)
    await ada.refused("bad_request", "settings", match=code, goal=105)
    await ada.ok("kick", match=code, player=cy.player)
    await cy.push("removed")
    await cy.refused("forbidden", "join", match=code)
    await ada.ok("lock", match=code)
    await di.refused("forbidden", "join", match=code)
    await ada.ok("hand_over", match=code, player=bo.player)
    await bo.ok("start", match=code)
    await bo.ok("lock", match=code, locked=False)
    assert (await di.ok("join", match=code))["board"] == deal(SEED).board.to_json()
    await bo.ok("end", match=code)
    assert (await di.push("finished"))["reason"] == "host"
    assert not cy.pushes("started")


async def test_no_request_changes_a_finished_race(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo)
    await ada.play(code, WIN[:20])
    await ada.ok("end", match=code)
    standings, before = (await ada.push("finished"))["standings"], await record(ada, code)
    fields = {"n": 21, "moves": WIN[20:21], "level": 1, "player": bo.player, "text": "gg"}
    for type in (
        *("move", "undo", "resign", "ready", "start", "settings", "add_bot", "lock", "kick"),
        *("hand_over", "end", "chat", "rematch", "leave", "join"),
    ):
        await ada.ask(type, match=code, goal=2, **fields)
    await (await wires(node, "Cy")).refused("wrong_phase", "join", match=code)
    assert (await bo.ok("look", match=code))["standings"] == standings
    assert await record(bo, code) == before


async def test_a_finisher_starts_another_race_while_a_rival_idles(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    first = await race(ada, bo)
    await ada.play(first, WIN)
    second = await race(ada)
    await ada.play(second, WIN[:3])
    assert (await bo.ok("look", match=first))["phase"] == "racing"


async def test_a_key_makes_a_create_or_a_chat_line_happen_once(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    first, again, other = [await wire.ok("create", key="k") for wire in (ada, ada, bo)]
    assert {**first, "id": 0} == {**again, "id": 0} and other["match"] != first["match"]
    for key in ("a", "a", "b", None, None):
        await ada.ok("chat", match=first["match"], text="hi", key=key)
    assert len((await ada.ok("look", match=first["match"]))["chat"]) == 4


async def test_a_rematch_is_one_new_deal_for_everyone(launch, store_options, wires):
    one, other = await launch(store_options), await launch(store_options)
    ada, bo = await wires(one), await wires(other, "Bo")
    code = await race(ada, bo, goal=52)
    await bo.refused("wrong_phase", "rematch", match=code)
    await ada.ok("end", match=code)
    asked = await asyncio.gather(bo.ok("rematch", match=code), ada.ok("rematch", match=code))
    told = [(await wire.push("rematch"))["next"] for wire in (ada, bo)]
    (following,) = {*told, *(reply["match"] for reply in asked)}
    state = await bo.ok("join", match=following)
    assert (state["host"], state["settings"]["goal"]) == (ada.player, 52)
    assert (state["seed_chosen"], state["proven"]) == (False, True)
