"""Whether the club's pages answer as quickly with ten times the stored matches.

Exits with status 1 if one takes over 1.3 times as long.
"""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks import servers
from clients.sdk import Client
from engine.race.settings import DAY, milliseconds
from race_server.club.entries import Placing, Result
from race_server.club.indexes import Indexes
from race_server.club.ledger import Ledger
from race_server.club.projector import project_all
from race_server.matches.match_log import MATCH_LOG
from race_server.protocol.codes import code_from
from race_server.protocol.identity import player_id
from race_server.store import EMPTY, Append, Store, open_store
from race_server.support.clock import wall_clock

TARGET = 1.3

_TOKEN = "the regular's own token"
_MATCHES_A_PLAYER = 50
_DAYS = 30
_AT_ONCE = 1_000
_REQUESTS_A_TURN = 30

PAGES: dict[str, Callable[[Client], Awaitable[object]]] = {
    "leaderboard": lambda client: client.club.leaderboard(),
    "daily": lambda client: client.club.daily(),
    "archive": lambda client: client.club.archive(),
    "profile": lambda client: client.club.profile(),
    "history": lambda client: client.club.history(),
    "history, 10th page": lambda client: client.club.history(offset=180),
}


def results(count: int) -> list[Result]:
    """A fifth are daily attempts and the rest races of two. The asker is in one in ten."""
    chance, now = Random(count), wall_clock()
    players = [player_id(str(number)) for number in range(max(2, count // _MATCHES_A_PLAYER))]
    made = []
    for number in range(count):
        at = now - (count - 1 - number) * milliseconds(_DAYS * DAY) // count
        daily = chance.random() < 0.2
        field = chance.sample(players, 1 if daily else 2)
        if chance.random() < 0.1:
            field[chance.randrange(len(field))] = player_id(_TOKEN)
        times = sorted(chance.randrange(150_000, 600_000) for _ in field)
        placings = tuple(
            Placing(who, who[:8], "person", False, False, "finished", 104, 200, ms, ms, False)
            for who, ms in zip(field, times, strict=True)
        )
        code, kind = code_from(number.to_bytes(4)), "daily" if daily else "race"
        made.append(Result(code, at, at, kind, None, 104, False, True, placings))
    return made


async def fill(store: Store, count: int) -> None:
    """No page reads a match's events, so one entry stands in for them."""
    made, ledger = results(count), Ledger(store)
    for start, end in pairwise([*range(0, count, _AT_ONCE), count]):
        some = made[start:end]
        await store.append([Append(MATCH_LOG.name(x.match), EMPTY, [b"\x90"]) for x in some])
        await ledger.append(some)
    await project_all(await Indexes.current(store), page_size=10 * _AT_ONCE)
    await store.close()


async def client_of(kind: str, count: int, stack: AsyncExitStack) -> Client:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    url = (await stack.enter_async_context(servers.redis(folder))).url if kind == "redis" else None
    await fill(await open_store(redis=url, data=folder), count)
    flags = ("--redis", url) if url else ("--data", str(folder))
    (port,) = (await stack.enter_async_context(servers.node(*flags))).ports
    return await stack.enter_async_context(Client(f"127.0.0.1:{port}", token=_TOKEN))


async def milliseconds_for(page: str, client: Client) -> float:
    times = []
    for _ in range(_REQUESTS_A_TURN):
        began = perf_counter()
        await PAGES[page](client)
        times.append(perf_counter() - began)
    return median(times) * 1000


async def compare(kind: str, matches: int, rounds: int) -> bool:
    met = True
    async with AsyncExitStack() as stack:
        clients = [await client_of(kind, count, stack) for count in (matches // 10, matches)]
        for page in PAGES:
            turns = [[await milliseconds_for(page, x) for x in clients] for _ in range(rounds)]
            few, many = map(median, zip(*turns, strict=True))
            ratios = [large / small for small, large in turns]
            ratio = f"{median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"
            print(f"| {kind} | {page} | {few:.1f} | {many:.1f} | {ratio} |", flush=True)
            met &= median(ratios) <= TARGET
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.history", description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    print(f"| Store | Page | ms at {args.matches // 10:,} | ms at {args.matches:,} | Ratio |")
    print("|---|---|---|---|---|")
    met = [asyncio.run(compare(kind, args.matches, args.rounds)) for kind in ("redis", "sqlite")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
