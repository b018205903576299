"""Who is sent undrawn cards, and which."""

import pytest

from engine.game import deal
from tests.conformance import SEED
from tests.support.wire import JSON, lobby

STOCK = list(deal(SEED).stock)


def leaked(wire):
    return [frame for frame in wire.frames if "ahead" in frame]


async def test_a_racer_always_has_the_next_three_cards(node, wires):
    ada, bo, eve = [await wires(node, name) for name in ("Ada", "Bo", "Eve")]
    code = await lobby(ada, bo, undo="safe")
    await eve.ok("watch", match=code)
    await ada.ok("settings", match=code, undo="free")
    assert not leaked(ada)
    await ada.ok("start", match=code)
    assert (await ada.push("started"))["ahead"] == STOCK[:3]

    first = await ada.play(code, ["s-w", "t1-c1", "s-w"])
    first.append(await ada.ok("undo", match=code, n=4))
    assert [reply.get("ahead") for reply in first] == [STOCK[1:4], None, STOCK[2:5], STOCK[1:4]]
    first += await ada.play(code, ["s-w"] * 3, n=4)
    refused = await ada.refused("illegal_move", "move", match=code, n=8, moves=["t2-c1"])
    assert refused["ahead"] == STOCK[4:7]

    again = await wires(node, token=ada.token, codec=JSON)
    assert (await again.ok("join", match=code))["ahead"] == STOCK[4:7]
    repeats = await again.play(code, ["s-w", "t1-c1", "s-w"])
    repeats.append(await again.ok("undo", match=code, n=4))
    repeats += await again.play(code, ["s-w"] * 3, n=4)
    assert [x | {"id": 0} for x in repeats] == [x | {"id": 0} for x in first]
    last = await again.play(code, ["s-w"] * 35, n=7)
    assert [reply["ahead"] for reply in last[-4:]] == [STOCK[-3:], STOCK[-2:], STOCK[-1:], []]

    await eve.push("moved")
    assert eve.pushes("started") and not leaked(eve)


@pytest.mark.parametrize("undo", ["safe", "off"])
async def test_nothing_undrawn_is_sent_unless_undo_is_free(node, wires, undo):
    ada = await wires(node)
    code = await lobby(ada)
    await ada.ok("settings", match=code, undo=undo)
    await ada.ok("start", match=code)
    await ada.play(code, ["s-w", "t1-c1"])
    await ada.ask("undo", match=code, n=3)
    await ada.refused("out_of_order", "move", match=code, n=9, moves=["s-w"])
    await ada.ok("join", match=code)
    assert ada.pushes("started") and not leaked(ada)


async def test_the_countdown_gives_nothing_away(node, wires):
    ada = await wires(node)
    code = await lobby(ada, countdown=60)
    await ada.ok("start", match=code)
    assert (await ada.ok("join", match=code))["phase"] == "countdown"
    await ada.refused("wrong_phase", "move", match=code, n=1, moves=["s-w"])
    assert not leaked(ada)
