import asyncio

from race_server.support.shared_work import SharedWork
from tests.support.wire import eventually


async def test_work_is_done_once_kept_within_bounds_and_dropped_when_nobody_waits():
    work, started, gate = SharedWork(keep=2), [], asyncio.Event()

    def ask(key):
        async def make():
            started.append(asyncio.current_task())
            await gate.wait()
            return key

        return asyncio.create_task(work.get(key, make))

    alone = ask("a")
    await eventually(lambda: started)
    alone.cancel()
    await eventually(started[0].cancelled)
    first, *crowd = [ask("a") for _ in range(200)]
    await eventually(lambda: len(started) == 2)
    first.cancel()
    gate.set()
    assert await asyncio.gather(*crowd) == ["a"] * 199
    assert [await ask(key) for key in "baca"] == list("baca") and len(started) == 4
    await ask("b")
    assert len(started) == 5


async def test_a_crowd_shares_one_run_that_began_after_it_asked():
    shared, began, may_end = SharedWork(), [], asyncio.Event()

    async def run():
        began.append(number := len(began) + 1)
        await may_end.wait()
        return number

    first = asyncio.create_task(shared.get("table", run))
    await eventually(lambda: began)
    crowd = []
    for _ in range(50):
        crowd.append(asyncio.create_task(shared.get("table", run)))
        await asyncio.sleep(0)
    may_end.set()
    assert (await first, set(await asyncio.gather(*crowd))) == (1, {2})
    assert await shared.get("table", run) == 3
