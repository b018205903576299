"""A player who keeps moving in a match of their own, and notes the server's CPU time in each move.

It is a process of its own, so that the work of driving a crowd does not make its moves look slow.
A line on standard input with a node's process id and port starts it, and the next line stops it.
It answers each with the worst stall since the line before, in milliseconds.
"""

import asyncio
import contextlib
import select
import sys

from benchmarks.load.racer import seated
from benchmarks.servers import Server

_MOVES_A_MATCH = 4000
_PAUSE_SECONDS = 0.005


async def stand_by() -> None:
    while line := await asyncio.to_thread(sys.stdin.readline):
        pid, port = map(int, line.split())
        print(await _play_until_told(Server(pid, port)) * 1000, flush=True)


async def _play_until_told(server: Server) -> float:
    worst = None
    while True:
        # After a refusal, as when Redis was kept from its core for too long, it starts anew.
        with contextlib.suppress(RuntimeError):
            async with seated(server.port, rooms=1, size=1, padding=_MOVES_A_MATCH) as (racer,):
                if worst is None:
                    print(worst := 0.0, flush=True)
                for _ in range(_MOVES_A_MATCH):
                    before = server.cpu()
                    try:
                        await racer.rush(1)
                    finally:
                        worst = max(worst, server.cpu() - before)
                    if select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0]:
                        sys.stdin.readline()
                        return worst


if __name__ == "__main__":
    asyncio.run(stand_by())
