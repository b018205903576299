"""Races keep true time when system clocks step, or differ between nodes."""

import asyncio
import time

import pytest

from race_server.runtime.timekeeper import Timekeeper
from race_server.store import open_store
from race_server.support.clock import SteadyClock, wall_clock
from tests.conformance import WIN
from tests.support.clock_faults import SystemClock
from tests.support.server import running
from tests.support.wire import eventually, race, row

TEN_MINUTES = 600


@pytest.fixture
def system(monkeypatch):
    return SystemClock(monkeypatch)


def ahead(clock):
    """Of the true time, to the nearest minute, in seconds."""
    return round((clock() / 1000 - time.time()) / 60) * 60


@pytest.mark.parametrize("step", [-TEN_MINUTES, TEN_MINUTES])
async def test_a_race_keeps_true_time_through_a_step_and_a_restart(
    tmp_path, wires, system, caplog, step
):
    async with running({"data": tmp_path}) as server:
        ada, began = await wires(server), time.monotonic()
        code = await race(ada, countdown=1, time_limit=300)
        system.step(step)
        await ada.push("started")
        await eventually(lambda: "the system clock differs" in caplog.text)
        await asyncio.sleep(0.1)
    async with running({"data": tmp_path}) as server:
        ada = await wires(server, token=ada.token)
        await ada.ok("join", match=code)
        await ada.play(code, WIN)
        taken = row(await ada.ok("look", match=code), ada)["time"]
        assert 100 < taken < (time.monotonic() - began) * 1000
        assert ahead(server.node.clock) == 0


@pytest.mark.parametrize("boot_id", ["this boot", None])
async def test_a_step_while_no_node_runs_is_not_taken_for_time_passing(
    tmp_path, system, monkeypatch, boot_id
):
    monkeypatch.setattr("race_server.runtime.timekeeper.boot_id", lambda: boot_id)
    store = await open_store(data=tmp_path)
    await Timekeeper(store, SteadyClock(wall_clock)).keep_time(is_racing=True)
    system.step(TEN_MINUTES)
    await Timekeeper(store, clock := SteadyClock(wall_clock)).join()
    assert ahead(clock) == 0

    monkeypatch.setattr("race_server.runtime.timekeeper.boot_id", lambda: "the next boot")
    await Timekeeper(store, clock := SteadyClock(wall_clock)).join()
    assert ahead(clock) == TEN_MINUTES
    await store.close()


async def test_nodes_agree_and_catch_up_with_the_system_between_races(
    store_options, system, monkeypatch
):
    store = await open_store(**store_options)

    async def node():
        clock = SteadyClock(wall_clock)
        keeper = Timekeeper(store, clock)
        await keeper.join()
        await keeper.keep_time(is_racing=True)
        return clock, keeper

    first, first_keeper = await node()
    system.step(TEN_MINUTES)
    second, second_keeper = await node()
    assert ahead(first) == ahead(second) == 0

    monkeypatch.setattr("race_server.runtime.timekeeper._RECENT", 0)
    await first_keeper.keep_time(is_racing=False)
    await second_keeper.keep_time(is_racing=True)
    # Redis has a clock of its own, and that has not stepped.
    assert ahead(first) == ahead(second) == (0 if "redis" in store_options else TEN_MINUTES)

    system.step(-3 * TEN_MINUTES)
    after_a_pause, _ = await node()
    assert ahead(after_a_pause) == ahead(wall_clock)
    await store.close()


def test_a_given_clock_may_skip_ahead_but_not_back():
    readings = iter([0, 0, 5_000_000, 1_000_000, 1_000_007])
    clock = SteadyClock(lambda: next(readings))
    skipped, stepped_back, later = clock(), clock(), clock()
    assert skipped == 5_000_000 <= stepped_back == later - 7 < 5_600_000
