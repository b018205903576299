"""Skippy Race's players, who play real winning lines."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Sequence
from functools import cache
from itertools import count
from random import Random
from time import perf_counter
from typing import Any

import msgspec

from benchmarks.load.player import Player
from benchmarks.load.wire import for_each
from engine.game import deal
from engine.solver import first_win
from race_server.protocol import MSGPACK

SEEDS = tuple(f"bench-{number}" for number in range(8))
# The release sends its shortest pushes, and merges draws, only if asked. This tree ignores these.
_RELEASE_AT_ITS_BEST = {"lean": True, "ahead": True}


class _Envelope(msgspec.Struct):
    type: str
    id: int | None = None


class _Row(msgspec.Struct):
    player: str
    moves: int


class _Progress(msgspec.Struct):
    match: str
    players: list[_Row]

    def moves_of(self, player: str) -> int:
        return next((row.moves for row in self.players if row.player == player), 0)


class _Counts(msgspec.Struct):
    """The release's short form of `progress`."""

    match: str
    rows: list[tuple[str, int, int]]

    def moves_of(self, player: str) -> int:
        return next(moves for who, _, moves in self.rows if who == player)


_read_counts = msgspec.msgpack.Decoder(_Counts).decode
_read_envelope = msgspec.msgpack.Decoder(_Envelope).decode
_read_progress = msgspec.msgpack.Decoder(_Progress).decode
_MOVE_ID = 0
_RUSH = 25


@cache
def winning_line(seed: str) -> tuple[str, ...]:
    return tuple(map(str, first_win(deal(seed)).moves))


class Racer(Player):
    """`plan` holds the moves still to be made, each as (match, n, move)."""

    def __init__(self) -> None:
        super().__init__()
        self.player = ""
        self.plan: deque[tuple[str, int, str]] = deque()
        self._unshown: deque[tuple[str, int, float]] = deque()
        self._ids = count(_MOVE_ID + 1)
        self._replies: dict[int, asyncio.Future[bytes]] = {}

    async def enter(self, port: int) -> None:
        await self.connect(port, "/ws", MSGPACK.subprotocol)
        self.player = (await self.ask("hello", name="Benchmark"))["player"]

    def request(self, kind: str, **fields: object) -> asyncio.Future[bytes]:
        number = next(self._ids)
        self.send(MSGPACK.encode({"type": kind, "id": number, **fields}))
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        return reply

    async def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        return MSGPACK.decode(await self.request(kind, **fields))

    async def rush(self, moves: int) -> None:
        """Play the next moves of the plan untimed, some at a time."""
        for done in range(0, moves, _RUSH):
            steps = [self.plan.popleft() for _ in range(min(_RUSH, moves - done))]
            await asyncio.gather(
                *(self.request("move", match=match, n=n, moves=[move]) for match, n, move in steps)
            )

    def send_move(self, number: int) -> bool:
        if not self.plan:
            return False
        match, n, move = self.plan.popleft()
        self._unshown.append((match, n, perf_counter()))
        message = {"type": "move", "id": _MOVE_ID, "match": match, "n": n, "moves": [move]}
        self.send(MSGPACK.encode(message))
        return True

    def received(self, message: bytes) -> None:
        envelope = _read_envelope(message)
        if envelope.id is None:
            self.pushed(envelope.type, message)
        elif envelope.type != "ok":
            self.failure = MSGPACK.decode(message)["message"]
            if reply := self._replies.pop(envelope.id, None):
                reply.set_exception(RuntimeError(self.failure))
        elif envelope.id == _MOVE_ID:
            self.acknowledged()
        else:
            self._replies.pop(envelope.id).set_result(message)

    def pushed(self, kind: str, message: bytes) -> None:
        """Time this player's own row, which the rivals nearby get in the same push."""
        if kind not in ("progress", "counts") or not self._unshown:
            return
        now, progress = (
            perf_counter(),
            (_read_counts if kind == "counts" else _read_progress)(message),
        )
        moves = progress.moves_of(self.player)
        while self._unshown:
            match, n, sent_at = self._unshown[0]
            if match != progress.match or n > moves:
                break
            self.tally.deliveries.append(now - sent_at)
            self._unshown.popleft()

    def connection_lost(self, error: Exception | None) -> None:
        super().connection_lost(error)
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(ConnectionError(self.failure))


@contextlib.asynccontextmanager
async def seated(
    ports: Sequence[int], rooms: int, size: int = 4, races: int = 1, padding: int = 0
) -> AsyncIterator[list[Racer]]:
    """Players spread over `ports`, each in some started races, to be played one after another.

    With `padding`, each plan begins with about that many moves that leave the board as it was.
    """
    racers = [Racer() for _ in range(rooms * size)]

    async def start_races(room: int) -> None:
        for race in range(races):
            seed = SEEDS[(room + race) % len(SEEDS)]
            await _start_race(racers[room * size : (room + 1) * size], seed, padding)

    await for_each(range(len(racers)), lambda at: racers[at].enter(ports[at % len(ports)]))
    try:
        await for_each(range(rooms), start_races)
        yield racers
    finally:
        for racer in racers:
            racer.close()


async def spread_out(racers: Sequence[Racer], furthest: int) -> None:
    """Take each to a different point of the game: an opening has none of the draws that follow."""
    chance = Random(0)
    await for_each(racers, lambda racer: racer.rush(chance.randint(0, furthest)))


async def _start_race(racers: Sequence[Racer], seed: str, padding: int) -> None:
    host = racers[0]
    match = (await host.ask("create", seed=seed, countdown=0))["match"]
    await for_each(racers, lambda racer: racer.request("join", match=match, **_RELEASE_AT_ITS_BEST))
    await host.ask("start", match=match)
    first = next(place for place in ("f1", "f3", "f5", "f7") if deal(seed).board.pile(place))
    line = (f"{first}-c1", f"c1-{first}") * (padding // 2) + winning_line(seed)
    plan = [(match, n, move) for n, move in enumerate(line, 1)]
    for racer in racers:
        racer.plan += plan
