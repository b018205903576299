"""Spectators, and what nobody may see."""

import asyncio
import json
import re
from collections import Counter

from engine.game import FACE_DOWN, Board, Move, deal
from tests.conformance import SEED, WIN
from tests.support.racing import board_after
from tests.support.server import fetch
from tests.support.wire import JSON, eventually, lobby, race, row


def followed_board(spectator, state, racer):
    """A board as a client would keep it, from `watch` and the pushes since."""
    board = Board.from_json(state["boards"].get(racer.player) or deal(SEED).board.to_json())
    for push in spectator.frames[spectator.frames.index(state) :]:
        for action in push.get("actions", ()):
            if action["player"] == racer.player and "board" in action:
                board = Board.from_json(action["board"])
            elif action["player"] == racer.player:
                for move in action["moves"]:
                    board = board.play(Move.parse(move), action["drawn"] or FACE_DOWN)
    return board


async def test_spectators_who_come_at_any_time_keep_exact_boards(launch, store_options, wires):
    one, other = await launch(store_options), await launch(store_options)
    ada, bo = await wires(one), await wires(one, "Bo")
    code = await lobby(ada)
    spectators = []
    for done in range(0, 150, 25):
        wire = await wires(other if done % 2 else one, "Watcher", codec=JSON)
        spectators.append((wire, await wire.ok("watch", match=code)))
        await ada.ok("start", match=code)
        await ada.play(code, WIN[done : done + 25], n=done)
    await bo.ok("join", match=code)
    await bo.play(code, ["s-w", "w-c1"])
    await bo.ok("undo", match=code, n=3)
    await ada.push("audience", lambda push: push["spectators"] == 6)
    await ada.ok("end", match=code)
    for wire, state in spectators:
        await wire.push("finished")
        assert followed_board(wire, state, ada) == board_after(150)
        assert followed_board(wire, state, bo).pile("w") == deal(SEED).stock[:1]


async def test_a_racer_sees_boards_only_once_done(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await lobby(ada, bo)
    await bo.refused("forbidden", "watch", match=code)
    await ada.ok("start", match=code)
    await ada.play(code, WIN[:10])
    await (await wires(node, token=bo.token)).refused("forbidden", "watch", match=code)
    await bo.push("progress", lambda push: row(push, ada)["moves"] == 10)
    assert not bo.pushes("moved")
    await bo.ok("resign", match=code)
    assert (await bo.ok("watch", match=code))["boards"][ada.player] == board_after(10).to_json()
    await ada.ok("resign", match=code)
    await bo.push("finished")
    await bo.ok("ping")
    assert len(bo.pushes("finished")) == 1


async def test_a_spectator_who_takes_a_seat_stops_seeing_boards(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada)
    await bo.ok("watch", match=code)
    seated = await wires(node, "Bo", token=bo.token)
    await seated.ok("join", match=code)
    await bo.push("resync")
    await ada.play(code, WIN[:10])
    await seated.push("progress", lambda push: row(push, ada)["moves"] == 10)
    await bo.refused("forbidden", "watch", match=code)
    assert not bo.pushes("moved")


async def test_a_delay_makes_boards_figures_chat_and_the_finish_equally_late(node, wires, clock):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    goal = board_after(30).home
    win = next(n for n in range(31) if board_after(n).home == goal)
    code = await race(ada, bo, spectator_delay=300, goal=goal, grace=500)
    await ada.play(code, WIN[:10])
    state = await cy.ok("watch", match=code)
    assert state["boards"][ada.player] == deal(SEED).board.to_json()
    assert state["history"][ada.player] == [[0, 1]]
    assert row(state, ada)["moves"] == state["followed"][0]["moves"] == 0
    clock.skip(200)
    await ada.play(code, WIN[10:win], n=10)
    await ada.ok("chat", match=code, text="I won")
    await bo.push("progress", lambda push: row(push, ada)["status"] == "finished")
    assert not cy.pushes("moved")
    await bo.ok("resign", match=code)
    await bo.push("finished")
    await cy.ok("chat", match=code, text="who leads?")
    await cy.push("chat", lambda push: push["text"] == "who leads?")

    clock.skip(101)
    progress = await cy.push("progress", lambda push: row(push, ada)["moves"] == 10)
    assert followed_board(cy, state, ada) == board_after(10)
    di = await wires(node, "Di")
    await di.ok("party", party=state["party"])
    late = await di.ok("watch", match=code)
    assert Board.from_json(late["boards"][ada.player]) == board_after(10)
    assert (late["phase"], "seed" in late) == ("racing", False)
    assert [line["text"] for line in late["chat"]] == ["who leads?"]
    for frame in (progress, late):
        assert frame["ends_at"] == state["starts_at"] + 1_200_000
        assert row(frame, ada)["home"] == board_after(10).home
        assert {each["status"] for each in frame["players"]} == {"racing"}
    assert not cy.pushes("finished") and len(cy.pushes("chat")) == 1
    skipped = await (await wires(node, "Eve")).ok("watch", match=code, skip_delay=True)
    assert skipped["standings"][0]["won"]

    clock.skip(200)
    for wire, first in ((cy, state), (di, late)):
        assert (await wire.push("finished"))["standings"] == skipped["standings"]
        assert followed_board(wire, first, ada) == board_after(win)
        assert [push["text"] for push in wire.pushes("chat")].count("I won") == 1


async def test_a_racer_who_watches_late_gets_their_own_result_at_once(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo, spectator_delay=86_400)
    await bo.play(code, WIN[:30])
    await bo.ok("resign", match=code)
    state = await bo.ok("watch", match=code)
    assert [(x["name"], x["place"], x["status"]) for x in state["players"]] == [
        ("Bo", 1, "resigned"),
        ("Ada", 2, "racing"),
    ]
    await ada.play(code, WIN[:150])
    progress = await bo.push("progress", lambda push: row(push, bo)["place"] == 2)
    assert (row(progress, ada)["moves"], row(progress, bo)["moves"]) == (0, 30)
    assert not bo.pushes("moved")
    await ada.ok("resign", match=code)
    await bo.push("finished")
    assert followed_board(bo, state, ada) == board_after(150)


async def test_a_spectator_gets_all_rows_of_40_and_of_more_the_leaders_and_followed(node, wires):
    players = [await wires(node, f"P{number}") for number in range(50)]
    code, cy = await race(*players[:40]), await wires(node, "Cy")
    await cy.ok("watch", match=code, follow=[players[30].player])
    await players[0].play(code, WIN[:1])
    assert len((await cy.push("progress"))["players"]) == 40
    for wire in players[40:]:
        await wire.ok("join", match=code)
    await cy.push("progress", lambda push: push["total"] == 50)
    progress = [push for push in cy.pushes("progress") if push["whole"]][-1]
    assert [each["place"] for each in progress["players"]] == [*range(1, 25), 31]


async def test_a_spectator_follows_a_page_or_a_list_and_can_stop(node, wires):
    players = [await wires(node, f"P{number}") for number in range(34)]
    code, cy = await race(*players), await wires(node, "Cy")
    assert len((await cy.ok("watch", match=code))["boards"]) == 32
    state = await cy.ok("watch", match=code, offset=32)
    assert (list(state["boards"]), state["total"]) == ([p.player for p in players[32:]], 34)
    await cy.refused("limit", "watch", match=code, follow=[p.player for p in players])
    await cy.ok("watch", match=code, follow=[players[7].player, "nobody"])
    for wire in (players[0], players[7]):
        await wire.play(code, WIN[:1])
    assert [a["player"] for a in (await cy.push("moved"))["actions"]] == [players[7].player]
    await cy.ok("unwatch", match=code)
    await players[0].ok("end", match=code)
    await cy.ok("ping")
    assert not cy.pushes("finished")


async def test_no_frame_or_page_tells_the_seed_or_an_undrawn_card(node, wires):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await race(ada, bo, seed=None, undo="safe")
    await cy.ok("watch", match=code)
    await ada.play(code, ["s-w", "s-w", "w-c1"])
    await ada.ok("undo", match=code, n=4)
    await bo.ok("resign", match=code)
    await ada.refused("bad_request", "move", match=code, n=5, moves=["s-w", "w-f1"])
    await ada.refused("out_of_order", "move", match=code, n=9, moves=["s-w"])
    await ada.refused("forbidden", "hint", board=(await ada.ok("join", match=code))["board"])
    for wire in (ada, bo, cy):
        await wire.ok("look", match=code)
        await wire.ask("watch", match=code)
        await wire.refused("wrong_phase", "record", match=code)
        await wire.refused("wrong_phase", "review", match=code)
        await wire.refused("wrong_phase", "create", ghosts=code)
    await eventually(lambda: cy.pushes("moved"))
    paths = (f"m/{code}", "metrics", "healthz")
    pages = [(await asyncio.to_thread(fetch, node.url + path)).decode() for path in paths]
    frames = [json.dumps(frame) for wire in (ada, bo, cy) for frame in wire.frames]
    await ada.ok("end", match=code)
    seed = (await cy.push("finished"))["seed"]
    assert re.fullmatch("[0-9a-f]{32}", seed)
    assert not any(seed in text for text in (*frames, *pages))
    assert not any(ada.token in json.dumps(frame) for frame in (*bo.frames, *cy.frames))
    dealt = deal(seed)
    known = Counter(card for pile in dealt.board.piles for card in pile) + Counter(dealt.stock[:2])
    for text in frames:
        for part in re.split('"base"|"drawn"', text):
            assert Counter(re.findall('"([A2-9TJQK][CDHS])"', part)) <= known
