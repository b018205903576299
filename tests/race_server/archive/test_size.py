"""How much of a finished race stays in Redis. With `-s` it prints the figures of the manual."""

import asyncio
import os
import re
from collections import Counter

from tests.conformance import WIN
from tests.support.redis_server import RedisServer
from tests.support.server import running
from tests.support.wire import Wires, eventually, race

RACES = int(os.environ.get("RACES", 3))
WAIT = 3600


def bytes_by_kind(redis):
    sizes = Counter()
    for key in set(redis.scan_iter()):
        kind = re.search("match|party|ledger|history|$", key.decode())[0] or "other"
        sizes[kind] += redis.memory_usage(key, samples=0) or 0
    return sizes


async def test_redis_keeps_under_a_tenth_of_a_race(tmp_path, clock):
    tokens = dict.fromkeys(("Ada", "Bo", "Cy", "Di"))

    async def play():
        async with Wires() as wires:
            players = [await wires(server, name, token=token) for name, token in tokens.items()]
            tokens.update(zip(tokens, (each.token for each in players), strict=True))
            code = await race(*players)
            for done in range(0, len(WIN), 10):
                await asyncio.gather(*(x.play(code, WIN[done : done + 10], done) for x in players))
            await players[0].ok("history")

    def all_archived():
        clock.skip(WAIT)
        return not list(redis.client.scan_iter("*:log:{[mp]a*", _type="stream"))

    settings = {"archive": str(tmp_path / "archive"), "archive_after": WAIT}
    with RedisServer(tmp_path / "redis", "appendfsync no") as redis:
        async with running(
            {"redis": redis.url}, clock=clock, allow_data_loss=True, **settings
        ) as server:
            await play()
            await eventually(all_archived)
            start = bytes_by_kind(redis.client)
            for _ in range(RACES):
                await play()
            before = bytes_by_kind(redis.client) - start
            await eventually(all_archived)
            after = bytes_by_kind(redis.client) - start
    for sizes in (before, after):
        print(sizes.total() // RACES, {kind: size // RACES for kind, size in sizes.items()})
    assert after.total() <= before["match"] / 10
