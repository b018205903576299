"""`skippy tail` gives each event once, and no secret."""

import asyncio
import contextlib
import json
import sys

from race_server.admin.tailing import Tail
from race_server.matches.match_log import MATCH_LOG
from race_server.store import EMPTY, Append, StoreError, open_store
from race_server.store.raw_logs import read_whole
from tests.conformance import SEED, WIN
from tests.support.server import ROOT
from tests.support.wire import eventually, race


@contextlib.asynccontextmanager
async def tailing(store, clock, from_start=False):
    lines, warnings = [], []
    tail = Tail(store, clock, warnings.append)
    await tail.start(from_start=from_start)

    async def collect():
        async for batch in tail.lines():
            lines.extend(batch)

    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(collect())
        yield lines, warnings
        task.cancel()


def of(lines, code, type=None):
    return [line for line in lines if line["match"] == code and type in (None, line["type"])]


async def test_new_events_come_once_and_secrets_only_when_open(
    launch, store_options, wires, clock, monkeypatch
):
    server = await launch(store_options)
    ada, store = await wires(server), await open_store(**store_options)
    early = await race(ada)
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        lines, warnings = await stack.enter_async_context(tailing(store, clock))
        code = await race(ada, bots=[1])
        series = await ada.ok("create", rounds=2)
        await ada.play(early, WIN[:1])
        await ada.play(code, WIN[:2])
        daily = (await ada.ok("create", daily=True, countdown=0))["match"]
        await ada.ok("join", match=daily)
        await ada.ok("start", match=daily)
        await ada.play(daily, ["s-w"])
        await ada.ok("resign", match=daily)
        awaited = (daily, "finished"), (code, "moved"), (early, "moved"), (series["match"], None)
        await eventually(lambda: all(of(lines, *each) for each in awaited))
        assert "moves" not in of(lines, daily, "moved")[0]
        assert of(lines, code, "joined") and of(lines, code, "connected")
        assert series["series"] not in str(lines)
        assert not {"seed", "script", "session", "key", "party"} & {x for y in lines for x in y}

        async def away(*_):
            raise StoreError("the store is away")

        with monkeypatch.context() as patch:
            patch.setattr(store, "read", away)
            await ada.ok("end", match=code)
            await eventually(lambda: warnings)
        assert (await eventually(lambda: of(lines, code, "finished")))[0]["seed"] == SEED
        positions = [line["position"] for line in of(lines, code)]
        assert positions == list(range(1, len(positions) + 1))
        assert of(lines, early)[0]["moves"] == WIN[:1]

        # As after a failover: the log comes back shorter, with other marks.
        entries = (await read_whole(store, MATCH_LOG.name(daily))).entries
        read, failover = store.read, asyncio.Lock()

        async def read_unless_failing_over(*arguments):
            async with failover:
                return await read(*arguments)

        # Seen halfway, this would be a finished match that was deleted, which needs no reset.
        monkeypatch.setattr(store, "read", read_unless_failing_over)
        async with failover:
            await server.node.store.delete_log(MATCH_LOG.name(daily))
            await server.node.store.append([Append(MATCH_LOG.name(daily), EMPTY, entries[:1])])
        await eventually(lambda: len(of(lines, daily, "created")) == 2)
        assert of(lines, daily, "reset") and warnings == ["the store is away; trying again"]


async def test_a_tail_that_is_cancelled_as_it_is_woken_stops(tmp_path, clock):
    store = await open_store(data=tmp_path)
    tail, waiting = Tail(store, clock, print), asyncio.Event()

    async def wait_to_be_woken():
        waiting.set()
        await asyncio.Event.wait(tail._woken)

    tail._woken.wait = wait_to_be_woken
    task = asyncio.ensure_future(anext(tail.lines()))
    await waiting.wait()
    tail._notified([])
    task.cancel()
    await asyncio.wait([task], timeout=30)
    await store.close()
    assert task.cancelled()


async def test_the_command_prints_from_the_start_until_its_reader_leaves(node, wires, tmp_path):
    ada = await wires(node, "Zoë")
    code = await race(ada)
    command = "from clients.cli.main import main; main()", "tail", "--from-start"
    tail = await asyncio.create_subprocess_exec(
        sys.executable, "-c", *command, "--data", tmp_path / "node", cwd=ROOT, stdout=-1, stderr=-1
    )
    try:
        first = json.loads(await asyncio.wait_for(tail.stdout.readline(), 60))
        assert (first["match"], first["position"], first["type"]) == (code, 1, "created")
        tail._transport.get_pipe_transport(1).close()
        await ada.play(code, WIN[:1])
        await asyncio.wait_for(tail.wait(), 60)
        assert (await tail.stderr.read()).decode().count("\n") == 1
    finally:
        with contextlib.suppress(ProcessLookupError):
            tail.kill()
