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


async def test_a_delay_holds_boards_back_until_its_time_or_the_finish(node, wires, clock):
    ada, cy = await wires(node), await wires(node, "Cy")
    code = await race(ada, spectator_delay=300)
    await ada.play(code, WIN[:10])
    state = await cy.ok("watch", match=code)
    assert state["boards"] == {ada.player: deal(SEED).board.to_json()}
    assert state["history"] == {ada.player: [[0, 1]]}
    clock.skip(200)
    await ada.play(code, WIN[10:30], n=10)
    await cy.push("progress", lambda push: row(push, ada)["moves"] == 30)
    assert not cy.pushes("moved")
    clock.skip(101)
    await cy.push("moved", lambda push: push["actions"][-1]["n"] == 10)
    late = await (await wires(node, "Di")).ok("watch", match=code)
    assert Board.from_json(late["boards"][ada.player]) == board_after(10)
    await ada.ok("resign", match=code)
    await cy.push("finished")
    assert followed_board(cy, state, ada) == board_after(30)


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
    code = await race(ada, bo, seed=None)
    await cy.ok("watch", match=code)
    await ada.play(code, ["s-w", "s-w"])
    await ada.ok("undo", match=code, n=3)
    await bo.ok("resign", match=code)
    await ada.refused("bad_request", "move", match=code, n=4, moves=["s-w", "w-f1"])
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
