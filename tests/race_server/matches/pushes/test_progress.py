"""`progress` holds what has changed, and what a client adds up from it is the truth."""

from random import Random

import pytest

from tests.conformance import WIN
from tests.support.wire import eventually, race, row


def rows_kept(wire):
    """The rows as the protocol's page tells a client to keep them, in order of place."""
    rows = {}
    for frame in wire.frames:
        if "players" in frame:
            rows = {} if frame.get("whole", True) else rows
            rows |= {each["player"]: each for each in frame["players"]}
    return sorted(rows.values(), key=lambda each: each["place"])


async def test_only_the_rows_that_changed_are_sent(node, wires):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await race(ada, bo, cy)
    await ada.ok("join", match=code, lean=True, ahead=True)
    await ada.play(code, WIN[:30])
    await ada.push("progress", lambda push: row(push, ada)["moves"] == 30)
    first = ada.pushes("progress")[0]
    assert first["whole"] and len(first["players"]) == 3

    await cy.play(code, ["s-w"])
    push = await ada.push("progress", lambda push: row(push, cy)["moves"] == 1)
    assert not push["whole"] and push["players"] == [row(await bo.ok("look", match=code), cy)]


@pytest.mark.parametrize("size", [4, 30])
async def test_everyone_adds_up_to_the_true_rows_however_they_come_and_go(node, wires, size):
    chance, field = Random(size), [await wires(node, f"Racer {n}") for n in range(size)]
    code, spectator, played = await race(*field), await wires(node, "Eve"), [0] * size
    await spectator.ok("watch", match=code)
    for _ in range(60):
        at, roll = chance.randrange(size), chance.random()
        if roll < 0.1:
            await field[at].close()
            field[at] = await wires(node, f"Racer {at}", token=field[at].token)
            await field[at].ok("join", match=code)
        elif roll < 0.2:
            await spectator.ok("watch", match=code, offset=at)
        else:
            moves = WIN[played[at] : played[at] + chance.randint(1, 6)]
            await field[at].play(code, moves, n=played[at])
            played[at] += len(moves)
    judge = await wires(node, "Judge")
    truth = (await judge.ok("look", match=code))["players"]

    def sees_the_truth(racer):
        kept, place = rows_kept(racer), row({"players": truth}, racer)["place"]
        needed = truth[:5] + truth[max(0, place - 2) : place + 1]
        return all(x in truth for x in kept) and all(x in kept for x in needed)

    await eventually(lambda: all(map(sees_the_truth, field)) and rows_kept(spectator) == truth)
    assert max(len(x["players"]) for racer in field for x in racer.pushes("progress")) <= 11


async def test_a_crowd_that_comes_and_goes_sees_every_move_once(node, wires, monkeypatch):
    monkeypatch.setattr("race_server.transport.writer.CROWD", 5)
    ada = await wires(node)
    code = await race(ada)
    crowd = [await wires(node, "Watcher") for _ in range(30)]
    for wire in crowd:
        await wire.ok("watch", match=code)
    for n, move in enumerate(WIN[:60]):
        await ada.play(code, [move], n=n)
        await crowd[0].ok("unwatch" if n % 2 else "watch", match=code)
    await ada.ok("end", match=code)
    for wire in crowd[1:]:
        await wire.push("finished")
        seen = [action["n"] for push in wire.pushes("moved") for action in push["actions"]]
        assert seen == list(range(1, 61))
