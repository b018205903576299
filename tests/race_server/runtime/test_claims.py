import asyncio

from race_server.runtime.claims import Claim
from race_server.store import open_store


async def test_one_contender_has_a_job_until_it_lapses_is_released_or_is_forced(
    store_options, clock
):
    store = await open_store(**store_options)
    claims = [Claim(store, clock, "job", 100_000) for _ in range(6)]
    won = await asyncio.gather(*(claim.take() for claim in claims))
    assert sum(won) == 1 and won == [claim.is_held for claim in claims]
    frozen = claims.pop(won.index(True))
    second, third, *_ = claims

    clock.skip(60)
    assert await frozen.take()
    clock.skip(60)
    assert not await second.take()
    clock.skip(41)
    assert not frozen.is_held and await second.take()
    await frozen.release()
    assert not await frozen.take() and not await third.take()

    await second.release(rest=30_000)
    assert not await third.take()
    clock.skip(30)
    assert await third.take() and await second.take(by_force=True) and not await third.take()
    await second.release()
    assert await third.take()
    await store.close()
