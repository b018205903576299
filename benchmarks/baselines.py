"""What `websockets` costs by itself: `python -m benchmarks.baselines echo|broadcast`."""

import contextlib
import sys

import uvloop
from websockets import ConnectionClosed, Subprotocol
from websockets.asyncio.server import ServerConnection, broadcast, serve

from race_server.process.listening import BACKLOG, allow_many_files
from race_server.protocol import MSGPACK

_spectators: set[ServerConnection] = set()


async def echo(socket: ServerConnection) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for data in socket:
            await socket.send(MSGPACK.encode(MSGPACK.decode(data)))


async def relay(socket: ServerConnection) -> None:
    """Says `ok` to everything, and broadcasts each move as it comes."""
    player = socket.id.hex[:20]
    with contextlib.suppress(ConnectionClosed):
        async for data in socket:
            request = MSGPACK.decode(data)
            reply = {"type": "ok", "id": request["id"], "player": player, "match": "K7QM3X"}
            await socket.send(MSGPACK.encode(reply))
            if request["type"] == "watch":
                _spectators.add(socket)
            elif request["type"] == "move":
                move = {"player": player, "n": request["n"], "moves": request["moves"]}
                moved = {"type": "moved", "match": "K7QM3X", "actions": [{**move, "drawn": None}]}
                broadcast(_spectators, MSGPACK.encode(moved))


async def main(kind: str) -> None:
    handler = {"echo": echo, "broadcast": relay}[kind]
    offered = [Subprotocol(MSGPACK.subprotocol)] if handler is relay else None
    async with serve(
        handler, "127.0.0.1", 0, subprotocols=offered, compression=None, backlog=BACKLOG
    ) as server:
        print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    allow_many_files()
    uvloop.run(main(sys.argv[1]))
