"""Reviews that a crowd shares, splits, and the profile's trend."""

import asyncio
import json
import time

import pytest

from engine.game import deal
from engine.race import read_record
from engine.race.commands import RecordPar
from engine.refusal import Refusal
from engine.solver import review
from race_server.club.indexes import Indexes
from race_server.club.projector import project_all
from race_server.club.trends import trend
from race_server.solving.shared_work import SharedWork
from tests.conformance import SEED, WIN
from tests.support.story import moves_to
from tests.support.wire import eventually, race, record


async def test_shared_work_is_done_once_kept_within_bounds_and_dropped_when_nobody_waits():
    work, started, gate = SharedWork(5, len), [], asyncio.Event()

    def ask(key, gone=lambda: False):
        async def make():
            started.append(asyncio.current_task())
            await gate.wait()
            return key

        return asyncio.create_task(work.get(key, make, gone))

    with pytest.raises(Refusal):
        await ask("abc", gone=lambda: bool(started))
    await eventually(started[0].cancelled)
    crowd = [ask("abc") for _ in range(200)]
    with pytest.raises(Refusal):
        await ask("abc", gone=lambda: True)
    gate.set()
    assert await asyncio.gather(*crowd) == ["abc"] * 200
    assert [await ask(key) for key in ("de", "abc", "f", "abc")] == ["de", "abc", "f", "abc"]
    assert len(started) == 4
    await ask("de")
    assert len(started) == 5


async def test_splits_a_trend_with_late_par_and_a_review_that_delays_no_hint(
    node, wires, clock, monkeypatch
):
    async def known_seed():
        return SEED

    solver = node.node.solver
    monkeypatch.setattr(solver, "fresh_seed", known_seed)
    ada, bo, cy = await wires(node), await wires(node, "Bo"), await wires(node, "Cy")
    code = await race(ada, bo, seed=None, goal=26)
    clock.skip(100)
    await ada.play(code, WIN[: moves_to(26)])
    during = await bo.ok("splits", match=code)
    (took,) = during["players"][0]["times"]
    assert (during["marks"], during["players"][1]["times"], during["best"]) == ([26], [], [])
    await cy.refused("forbidden", "splits", match=code)
    await bo.ok("resign", match=code)
    assert (await ada.push("finished"))["standings"][0]["time"] == took
    assert (await ada.ok("splits", match=code))["best"] == [took]
    assert (await cy.ok("splits", match=code))["players"] == during["players"]

    (finish,) = (await ada.ok("profile"))["trend"]
    assert (finish["time"], finish["moves"], finish["par"]) == (took, moves_to(26), None)
    await node.node.matches.open(code).ask(RecordPar(True, 60))
    assert (await ada.ok("profile"))["trend"] == [finish | {"par": 60}]
    assert (await bo.ok("profile"))["trend"] == []
    rebuilt = (await Indexes.current(node.node.store)).following()
    await project_all(rebuilt, 50)
    assert [each.par for each in await trend(rebuilt, ada.player)] == [60]

    worker = solver.reviews.worker
    endless = asyncio.create_task(worker.run(time.sleep, 600))
    asked = [(wire, await wire.send("review", match=code)) for wire in (ada, bo, cy)]
    await eventually(lambda: worker.queued == 2)
    assert (await cy.ok("hint", board=deal(SEED).board.to_json()))["moves"]
    assert worker.queued == 2
    endless.cancel()
    expected = review(read_record(await record(ada, code))).to_json() | {"par": 60}
    for wire, number in asked:
        assert json.loads(json.dumps((await wire.reply(number))["review"])) == expected
