"""A player who keeps moving in a match of their own, and notes the server's CPU time in each move.

It is a process of its own, so that a driver busy with a crowd does not make its moves look slow.
For each line on standard input, it prints the worst stall in milliseconds since the line before.
"""

import asyncio
import select
import sys

from benchmarks.load.racer import seated
from benchmarks.servers import Server

_MOVES_A_MATCH = 4000
_PAUSE_SECONDS = 0.003


async def stand_by(server: Server) -> None:
    worst = 0.0
    while True:
        async with seated(server.ports, rooms=1, size=1, padding=_MOVES_A_MATCH) as (racer,):
            for _ in range(_MOVES_A_MATCH):
                before = server.cpu()
                await racer.rush(1)
                worst = max(worst, server.cpu() - before)
                if select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0]:
                    if not sys.stdin.readline():
                        return
                    print(worst * 1000, flush=True)
                    worst = 0


if __name__ == "__main__":
    asyncio.run(stand_by(Server([int(sys.argv[1])], [int(sys.argv[2])], 0)))
