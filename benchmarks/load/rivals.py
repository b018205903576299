"""Players of the other servers. They speak each wire protocol directly, as `Racer` does."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import AsyncIterator
from http.client import HTTPConnection
from typing import Any

import msgpack
from websockets.frames import Opcode

from benchmarks.load.player import Player
from benchmarks.load.wire import HOST
from race_server.protocol import MSGPACK

_PILES = 10
_SEATS = 4


class Rival(Player):
    def __init__(self, room: str, seat: int) -> None:
        super().__init__()
        self.room, self.seat = room, seat
        self.joined = asyncio.Event()

    async def join(self, port: int) -> None:
        raise NotImplementedError


def _shift(number: int) -> list[int]:
    """A move of `peers/game.mjs`. These follow one another for ever."""
    return [number, number % _PILES, (number + 1) % _PILES]


class EchoPlayer(Rival):
    async def join(self, port: int) -> None:
        await self.connect(port, "/")

    def send_move(self, number: int) -> bool:
        message = {"type": "move", "id": 0, "match": "K7QM3X", "n": number, "moves": ["t3-t7"]}
        self.send(MSGPACK.encode(message))
        return True

    def received(self, message: bytes) -> None:
        self.acknowledged()


class ColyseusPlayer(Rival):
    _JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"
    _MOVE, _ANSWER = _ROOM_DATA + msgpack.packb("m"), _ROOM_DATA + msgpack.packb("a")

    async def join(self, port: int) -> None:
        seat = await asyncio.to_thread(_post, port, "/matchmake/joinOrCreate/race")
        await self.connect(port, "/{processId}/{roomId}?sessionId={sessionId}".format(**seat))
        await self.joined.wait()

    def send_move(self, number: int) -> bool:
        self.send(self._MOVE + msgpack.packb(_shift(number)))
        return True

    def received(self, message: bytes) -> None:
        if message.startswith(self._ANSWER):
            self.acknowledged()
        elif message.startswith(self._JOIN_ROOM):
            self.send(self._JOIN_ROOM)
            self.joined.set()


class BoardgamePlayer(Rival):
    """Socket.IO: 0 opens, 2 and 3 are ping and pong, 40 enters a namespace, 42 is an event."""

    async def join(self, port: int) -> None:
        await self.connect(port, "/socket.io/?EIO=4&transport=websocket")
        await self.joined.wait()

    def send_move(self, number: int) -> bool:
        move = {"type": "move", "args": _shift(number), "playerID": str(self.seat)}
        self._emit("update", {"type": "MAKE_MOVE", "payload": move}, 0, self.room, str(self.seat))
        return True

    def received(self, message: bytes) -> None:
        if message.startswith(b'42/race,["update"'):
            # The update ends with the log of the move, which names the player who made it.
            if message.rpartition(b'"playerID":"')[2].startswith(b"%d" % self.seat):
                self.acknowledged()
        elif message.startswith(b'42/race,["sync"'):
            self.joined.set()
        elif message.startswith(b"40"):
            self._emit("sync", self.room, str(self.seat), None, _SEATS)
        elif message.startswith(b"0"):
            self.send(b"40/race,", Opcode.TEXT)
        elif message == b"2":
            self.send(b"3", Opcode.TEXT)

    def _emit(self, *event: object) -> None:
        self.send(b"42/race," + json.dumps(event).encode(), Opcode.TEXT)


def _post(port: int, path: str) -> Any:
    with contextlib.closing(HTTPConnection(HOST, port)) as http:
        http.request("POST", path, "{}", {"Content-Type": "application/json"})
        return json.load(http.getresponse())


@contextlib.asynccontextmanager
async def joined(kind: type[Rival], port: int, rooms: int) -> AsyncIterator[list[Rival]]:
    """One by one, so that every room fills before the next is made."""
    names = [secrets.token_hex(4) for _ in range(rooms)]
    players = [kind(room, seat) for room in names for seat in range(_SEATS)]
    with contextlib.ExitStack() as leaving:
        for player in players:
            await player.join(port)
            leaving.callback(player.close)
        yield players
