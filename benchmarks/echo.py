"""The floor for a Python server: it decodes each message, encodes it and sends it back."""

import contextlib

import uvloop
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, serve

from race_server.protocol import MSGPACK


async def echo(socket: ServerConnection) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for data in socket:
            await socket.send(MSGPACK.encode(MSGPACK.decode(data)))


async def main() -> None:
    async with serve(echo, "127.0.0.1", 0, compression=None) as server:
        print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
