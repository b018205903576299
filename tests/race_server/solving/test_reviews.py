"""Reviews that a crowd shares, splits, and the profile's trend."""

import asyncio
import json
import time
from types import SimpleNamespace

import pytest

from clients.sdk import Refused
from engine.game import deal
from engine.race import read_record
from engine.race.commands import RecordPar
from engine.refusal import Refusal
from engine.solver import review
from race_server.club.indexes import Indexes
from race_server.club.projector import project_all
from race_server.club.trends import trend
from race_server.solving.reviews import Reviews
from race_server.support.limits import Limits
from tests.conformance import SEED, WIN
from tests.support.story import moves_to
from tests.support.wire import eventually, race, record


async def test_a_review_is_dropped_when_its_asker_has_gone(node, wires):
    async def never(*_):
        searches.append(asyncio.current_task())
        await asyncio.Event().wait()

    ada, searches = await wires(node), []
    code = await race(ada)
    await ada.ok("resign", match=code)
    finished = await node.node.matches.find(code)
    with pytest.raises(Refusal, match="closed"):
        await Reviews(SimpleNamespace(run=never)).of(finished, None, gone=lambda: bool(searches))
    await eventually(searches[0].cancelled)


async def test_more_players_than_the_queue_holds_all_get_their_own_review(launch, wires):
    server = await launch(limits=Limits(solver_queue=1))
    crowd = [await wires(server, name) for name in ("Ada", "Bo", "Cy", "Di")]
    code = await race(*crowd)
    await crowd[0].ok("end", match=code)
    reviews = await asyncio.gather(*(each.ok("review", match=code) for each in crowd))
    for each, reply in zip(crowd, reviews, strict=True):
        (own,) = (x for x in reply["review"]["players"] if x["player"] == each.player)
        assert own["coaching"]["says"][0]["key"] == "review_no_moves"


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


async def test_the_daily_is_reviewed_at_once_for_its_player_and_in_full_once_it_is_open(club):
    ada, bo = await club.players("Ada", "Bo")
    seat = await club.daily(ada, seconds=300)
    await seat.until(lambda: "review" in seat.may)
    assert "record" not in seat.may
    sealed = await ada.review(seat.code, early=True)
    (own,) = sealed["players"]
    assert sealed["sealed_until"] and own["score"] and sealed["par"] is None
    assert not any(place["better"] for place in own["coaching"]["costly"])
    with pytest.raises(Refused, match="stays closed"):
        await bo.review(seat.code, early=True)
    club.clock.skip(86_400)
    assert (await ada.review(seat.code, early=True))["sealed_until"] is None
