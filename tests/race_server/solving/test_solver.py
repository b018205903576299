"""Deals, par, hints, bots, ghosts and reviews, as the server gives them."""

import asyncio
import contextlib
import fcntl
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from engine.game import Move, deal
from engine.race import read_record
from engine.refusal import Refusal
from engine.solver import hint_line, solve
from race_server.solving import searches, solver
from race_server.solving.worker_process import WorkerProcess
from race_server.support.limits import Limits
from tests.conformance import SEED, WIN
from tests.support.server import running
from tests.support.wire import eventually, lobby, race, record


@pytest.mark.own_solver
async def test_a_random_deal_is_proven_and_a_chosen_one_is_marked(launch, wires):
    ada = await wires(await launch(ready_deals=1, par=True))
    chosen = await lobby(ada, goal=26)
    await ada.push("lobby", lambda push: push["proven"])
    assert (await ada.ok("look", match=chosen))["seed_chosen"]
    secret = await lobby(ada, seed=None)
    await ada.ok("end", match=secret)
    state = await ada.ok("look", match=secret)
    assert (state["proven"], state["seed_chosen"]) == (True, False)
    assert solve(deal(state["seed"])).outcome == "won"
    await ada.ok("start", match=chosen)
    await ada.ok("resign", match=chosen)
    finished = await ada.push("finished", lambda push: push["match"] == chosen)
    assert 25 <= (finished["par"] or (await ada.push("par"))["par"]) < 142


async def test_one_search_proves_a_random_deal_and_gives_its_par(launch, wires, monkeypatch):
    async def noted(worker, job, *arguments):
        jobs.append(job)
        return await run(worker, job, *arguments)

    jobs, run = [], WorkerProcess.run
    monkeypatch.setattr(WorkerProcess, "run", noted)
    monkeypatch.setattr(solver, "secrets", SimpleNamespace(token_hex=lambda _: SEED))
    ada = await wires(await launch(par=True))
    for goal, searched in ((104, 1), (26, 3)):
        code = await race(ada, seed=None, goal=goal)
        await ada.ok("resign", match=code)
        par = (await ada.push("finished"))["par"] or (await ada.push("par"))["par"]
        assert par == len(solve(deal(SEED), goal=goal).moves)
        assert jobs == [searches.par] * searched


@pytest.mark.own_solver
async def test_a_deal_a_hint_and_a_review_for_someone_alone(node, wires):
    ada = await wires(node)
    dealt = deal((await ada.ok("deal"))["seed"])
    assert solve(dealt).outcome == "won"
    moves = (await ada.ok("hint", board=dealt.board.to_json()))["moves"]
    assert tuple(map(Move.parse, moves)) == hint_line(dealt.board)
    steps = [[1000 * n, move] for n, move in enumerate(WIN, 1)]
    runs = [{"name": "Ada", "steps": steps}, {"name": "Bo", "steps": [*steps[:9], [9500, "undo"]]}]
    code = (await ada.ok("keep", seed=SEED, runs=runs, goal=26))["match"]
    first, second = read_record(await record(ada, code)).info.finish.standings
    assert (first.player, first.home, first.time) == (ada.player, 26, first.moves * 1000)
    assert (second.name, second.status) == ("Bo", "resigned")
    review = (await ada.ok("review", match=code, player=ada.player))["review"]
    assert [player["undos"] for player in review["players"]] == [0, 1]
    await ada.refused("not_found", "review", match=code, player="nobody")
    runs = [{"name": "Ada", "steps": [[5, "t1-c1"], [6, "t2-c1"]]}]
    assert "step 2" in (await ada.refused("illegal_move", "keep", seed=SEED, runs=runs))["message"]


async def test_bots_move_once_through_a_restart_and_two_nodes(store_options, wires, clock):
    async with running(store_options, clock=clock) as server:
        ada = await wires(server)
        code = await lobby(ada, bots=[5])
        for _ in range(2):
            await ada.ok("add_bot", match=code, level=5, key="twice")
        await ada.ok("start", match=code)
        clock.skip(20)
        await ada.push("progress", lambda push: any(p["moves"] for p in push["players"]))
    async with (
        running(store_options, clock=clock) as one,
        running(store_options, clock=clock) as other,
    ):
        ada, cy = await wires(one, token=ada.token), await wires(other, "Cy")
        await ada.ok("join", match=code)
        await cy.ok("watch", match=code)
        clock.skip(20)
        await cy.push("moved")
        await ada.ok("resign", match=code)
        standings = (await cy.push("finished"))["standings"]
        stored = read_record(await record(ada, code))
    assert sorted((s["name"], s["kind"], s["level"]) for s in standings[:2]) == [
        ("Cheetah", "bot", 5),
        ("Cheetah 2", "bot", 5),
    ]
    for number in stored.info.scripted:
        seat = stored.seats[number]
        assert seat.run.steps() == list(seat.who.script)


async def test_ghosts_race_at_their_recorded_pace(node, wires, clock):
    ada, bo = await wires(node), await wires(node, "Bo")
    first = await race(ada, bo)
    clock.skip(100)
    await ada.play(first, WIN)
    await bo.ok("resign", match=first)
    recorded = (await ada.push("finished"))["standings"][0]
    code = await race(bo, seed=None, ghosts=first)
    state = await bo.ok("join", match=code)
    assert (state["origin"], state["seed_chosen"]) == ({"kind": "ghost", "ref": first}, True)
    assert state["board"] == deal(SEED).board.to_json()
    await bo.play(code, WIN)
    winner, ghost = (await bo.push("finished", lambda push: push["match"] == code))["standings"]
    assert (winner["name"], ghost["name"], ghost["kind"]) == ("Bo", "Ada", "ghost")
    assert ghost["time"] == recorded["time"]
    again = await bo.ok("look", match=(await bo.ok("rematch", match=code))["match"])
    assert (again["commitment"], again["total"]) == (state["commitment"], 1)


@pytest.mark.own_solver
async def test_a_full_solver_queue_delays_no_move_and_no_new_race(launch, wires):
    server = await launch(limits=Limits(solver_queue=2))
    endless = asyncio.create_task(server.node.solver.hints.run(time.sleep, 600))
    ada, board = await wires(server), deal(SEED).board.to_json()
    waiting = await ada.send("hint", board=board)
    await eventually(lambda: server.node.solver.hints.queued == 2)
    assert "solver_queue" in (await ada.refused("rate_limited", "hint", board=board))["message"]
    code = await race(ada, seed=None)
    await ada.ok("move", match=code, n=1, moves=["s-w"])
    endless.cancel()
    assert (await ada.reply(waiting))["moves"]


@pytest.mark.own_solver
async def test_a_lane_outlives_its_worker():
    lane = WorkerProcess(queue_limit=5, niceness=0)
    first = await lane.run(os.getpid)
    with pytest.raises(ZeroDivisionError):
        await lane.run(divmod, 1, 0)
    assert await lane.run(os.getpid) == first != os.getpid()
    with pytest.raises(Refusal, match="the solver stopped"):
        await lane.run(os._exit, 1)
    assert await lane.run(os.getpid) != first
    await lane.close()


_SCRIPT_WITH_NO_MAIN_GUARD = """
import asyncio, os
from race_server.solving import searches, solver
from race_server.solving.worker_process import WorkerProcess

async def main():
    for niceness in (15, 5):
        print(await WorkerProcess(1, niceness).run(os.nice, 0) - os.nice(0), flush=True)
    hold_lock = "import fcntl, os; fcntl.flock(os.open('embedding.py', 0), fcntl.LOCK_EX)"
    await (worker := WorkerProcess(1, 0)).run(exec, hold_lock)
    os.kill(os.getpid(), 9)

asyncio.run(main())
"""


async def test_workers_keep_their_priority_run_no_script_twice_and_die_with_it(tmp_path):
    (script := tmp_path / "embedding.py").write_text(_SCRIPT_WITH_NO_MAIN_GUARD)
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == -9
    priorities = [*map(int, run.stdout.split())]
    assert priorities == [min(each, 19 - os.nice(0)) for each in (15, 5)]

    def lock_is_free():
        with contextlib.suppress(BlockingIOError), script.open() as file:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB) is None

    await eventually(lock_is_free)
