"""A proxy that looks like one Redis, and spreads keys over several by their hash."""

import asyncio
import contextlib

from redis.asyncio import Connection
from redis.crc import key_slot
from redis.exceptions import ResponseError

from tests.support.redis_server import HOST


def _encoded(reply):
    match reply:
        case None:
            return b"$-1\r\n"
        case int():
            return b":%d\r\n" % reply
        case bytes():
            return b"$%d\r\n%s\r\n" % (len(reply), reply)
        case ResponseError():
            return f"-{reply.status_code or 'ERR'} {reply}\r\n".encode()
    return b"*%d\r\n" % len(reply) + b"".join(map(_encoded, reply))


async def _command(reader):
    words = []
    for _ in range(int((await reader.readuntil())[1:])):
        size = int((await reader.readuntil())[1:])
        words.append((await reader.readexactly(size + 2))[:-2])
    return words


@contextlib.asynccontextmanager
async def sharding_proxy(shards, *, strict):
    """Gives its URL. A script goes by its first key; a `strict` proxy refuses one across slots."""

    async def answer(words, connections):
        keys = words[3 : 3 + int(words[2])] if words[0].startswith(b"EVAL") else words[1:2]
        slots = [key_slot(key) for key in keys] or [0]
        if strict and len(set(slots)) > 1:
            return b"-CROSSSLOT Keys in request don't hash to the same slot\r\n"
        connection = connections[slots[0] % len(shards)]
        await connection.send_command(*words)
        try:
            return _encoded(await connection.read_response())
        except ResponseError as refusal:
            return _encoded(refusal)

    async def serve(reader, writer):
        connections = [Connection(host=HOST, port=shard.port, protocol=2) for shard in shards]
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    writer.write(await answer(await _command(reader), connections))
        finally:
            writer.close()
            for connection in connections:
                await connection.disconnect()

    async with await asyncio.start_server(serve, HOST, 0) as listener:
        yield f"redis://{HOST}:{listener.sockets[0].getsockname()[1]}"
