"""When a tick runs, and what it costs. Periods are set to an hour, so that no test is timed."""

import sys
from unittest import mock

import pytest

from race_server.runtime import tick
from race_server.runtime.aggregate import Aggregate
from race_server.support.deadlines import Deadlines
from race_server.transport.socket import Socket
from tests.support.server import come_to_rest
from tests.support.wire import eventually, race, row


@pytest.fixture(autouse=True)
def _no_tick_is_cut_short(monkeypatch):
    for name in "_SLOW_APPEND", "_TIME_FOR_A_HEAP":
        monkeypatch.setattr(tick, name, 3600)


async def test_a_quiet_node_answers_and_pushes_a_move_in_one_write(node, wires, monkeypatch):
    monkeypatch.setattr(tick, "LONGEST_PERIOD", 3600)
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo)
    await ada.play(code, ["t1-c1"])
    await bo.push("progress")
    await come_to_rest(node)
    with mock.patch.object(Socket, "_write", autospec=True, side_effect=Socket._write) as write:
        await ada.play(code, ["s-w"], n=1)
        await bo.push("progress", lambda push: row(push, ada)["moves"] == 2)
    written = [call.args[1] for call in write.call_args_list]
    assert [b"drawn" in data for data in written if b"progress" in data] == [True, False]


async def test_on_a_busy_node_a_request_hurries_the_tick_and_a_push_waits_for_more_moves(
    node, wires, clock, monkeypatch
):
    for name, value in ("QUIET_PLAYERS", 1), ("BUSY_PLAYERS", 2), ("LONGEST_PERIOD", 3600):
        monkeypatch.setattr(tick, name, value)
    monkeypatch.setattr(tick, "_COUNTING_PERIOD", 3600)
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo, time_limit=86_400)
    match = node.node.matches.held(code)
    await come_to_rest(node)
    await ada.play(code, ["t1-c1"])
    await bo.push("progress")
    await bo.ok("look", match=code)

    waiting = await ada.send("move", match=code, n=2, moves=["s-w"])
    assert node.node.runtime.tick.push_delay > 3600_000
    await eventually(lambda: match.pending_requests or match.state.seat_of(ada.player).run.n == 2)
    assert row(await bo.ok("look", match=code), ada)["moves"] == 2
    assert (await ada.reply(waiting))["n"] == 2
    assert len(bo.pushes("progress")) == 1
    clock.skip(4 * 3600)
    await bo.ok("look", match=code)
    await bo.push("progress", lambda push: row(push, ada)["moves"] == 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has epoll")
async def test_a_busy_node_sleeps_after_several_moves_and_wakes_for_the_next_tick(
    node, wires, monkeypatch
):
    for name, value in ("QUIET_PLAYERS", 1), ("BUSY_PLAYERS", 2), ("_WORTH_A_SLEEP", 1):
        monkeypatch.setattr(tick, name, value)
    monkeypatch.setattr(tick, "_COUNTING_PERIOD", 3600)
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo)
    reader = node.node.runtime.tick.reader
    await come_to_rest(node)
    with mock.patch.object(reader, "rest", wraps=reader.rest) as rest:
        for n in range(5):
            await ada.play(code, ["s-w"], n=n)
    assert rest.call_args_list.count(mock.call(True)) == 5
    await bo.push("progress", lambda push: row(push, ada)["moves"] == 5)
    await eventually(lambda: not reader.is_resting)


async def test_a_match_is_woken_only_by_its_own_deadline(node, wires, clock):
    clock.stop()
    ada = await wires(node)
    soon, late = [node.node.matches.held(await race(ada, time_limit=x)) for x in (10, 1000)]
    await come_to_rest(node)
    with mock.patch.object(Aggregate, "_next_deadline", autospec=True) as asked:
        asked.side_effect = lambda aggregate: aggregate.due
        clock.skip(11)
        await ada.push("finished")
    woken = {call.args[0] for call in asked.call_args_list}
    assert soon in woken and late not in woken


def test_deadlines_run_once_in_order_at_their_earliest_time_unless_cancelled():
    now, ran, woken = 0, [], mock.Mock()
    deadlines = Deadlines(lambda: now, woken)
    first, second, cancelled = (lambda name=name: ran.append(name) for name in "abc")
    for at, callback in (50, second), (20, second), (90, second), (30, cancelled), (10, first):
        deadlines.set(at, callback)
    deadlines.cancel(cancelled)
    assert deadlines.run_due(60) and not ran
    assert (deadlines.earliest, woken.call_count) == (10, 3)
    now = 20
    assert not deadlines.run_due(-1) and not ran
    assert deadlines.run_due(60) and ran == ["a", "b"]
    now = 99
    assert deadlines.run_due(60) and ran == ["a", "b"]
