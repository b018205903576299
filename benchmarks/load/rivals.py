"""Players of the other servers. They speak each wire protocol directly, as `Racer` does."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Sequence
from http.client import HTTPConnection
from time import perf_counter
from typing import Any

import msgpack

from benchmarks.load.player import Player, make_rivals
from benchmarks.load.wire import HOST, for_each
from race_server.protocol import MSGPACK

_PILES = 10
_SEATS = 4


class Rival(Player):
    @classmethod
    async def fill_room(cls, port: int) -> Sequence["Rival"]:
        raise NotImplementedError


class EchoPlayer(Rival):
    @classmethod
    async def fill_room(cls, port: int) -> Sequence[Rival]:
        return [await cls().connect(port, "/") for _ in range(_SEATS)]

    def send_move(self, number: int) -> bool:
        message = {"type": "move", "id": 0, "match": "K7QM3X", "n": number, "moves": ["t3-t7"]}
        self.send(MSGPACK.encode(message))
        return True

    def received(self, message: bytes) -> None:
        self.acknowledged()


class ColyseusPlayer(Rival):
    """Plays the endless game of `peers/game.mjs`. Only the message mode's deliveries are timed."""

    _JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"
    _MOVE, _ANSWER = _ROOM_DATA + msgpack.packb("m"), _ROOM_DATA + msgpack.packb("a")
    _PROGRESS = _ROOM_DATA + msgpack.packb("p")

    def __init__(self, seat: int) -> None:
        super().__init__()
        # A push of progress is the array [seat, number], and this is how the rival's begins.
        self._rivals_push = self._PROGRESS + b"\x92" + msgpack.packb((seat - 1) % _SEATS)
        self._joined = asyncio.Event()

    @classmethod
    async def fill_room(cls, port: int) -> Sequence[Rival]:
        players = [cls(seat) for seat in range(_SEATS)]
        make_rivals(players)
        for player, seat in zip(players, await asyncio.to_thread(_reserve, port), strict=True):
            await player.join(port, seat)
        return players

    async def join(self, port: int, seat: dict[str, str]) -> None:
        await self.connect(port, "/{processId}/{roomId}?sessionId={sessionId}".format(**seat))
        await self._joined.wait()

    def send_move(self, number: int) -> bool:
        self.send(self._MOVE + msgpack.packb([number, number % _PILES, (number + 1) % _PILES]))
        return True

    def received(self, message: bytes) -> None:
        if message.startswith(self._ANSWER):
            self.acknowledged()
        elif message.startswith(self._rivals_push):
            number = msgpack.unpackb(message.removeprefix(self._rivals_push))
            self.tally.deliveries.append(perf_counter() - self.rival.sent_at[number])
        elif message.startswith(self._JOIN_ROOM):
            self.send(self._JOIN_ROOM)
            self._joined.set()


def _reserve(port: int) -> list[Any]:
    """Create a room of Colyseus's, and give the reservations of its seats."""
    with contextlib.closing(HTTPConnection(HOST, port)) as http:

        def post(path: str) -> Any:
            http.request("POST", f"/matchmake/{path}", b"{}", {"Content-Type": "application/json"})
            return json.load(http.getresponse())

        first = post("create/race")
        return [first, *(post(f"joinById/{first['roomId']}") for _ in range(_SEATS - 1))]


@contextlib.asynccontextmanager
async def joined(kind: type[Rival], port: int, rooms: int) -> AsyncIterator[list[Rival]]:
    filled = await for_each(range(rooms), lambda _: kind.fill_room(port))
    players = [player for room in filled for player in room]
    try:
        yield players
    finally:
        for player in players:
            player.close()
