"""Skippy Race's players, who play real winning lines."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator, Sequence
from functools import cache
from itertools import count
from random import Random
from time import perf_counter
from typing import Any, TypeVar

import msgspec

from benchmarks.load.player import Player, make_rivals
from benchmarks.load.wire import for_each
from engine.game import DRAW, deal
from engine.solver import first_win, solve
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
_DRAW = str(DRAW)
_LONGEST_GESTURE = 100

Kind = TypeVar("Kind", bound="Racer")


@cache
def winning_line(seed: str) -> tuple[str, ...]:
    """The first win found is nearer to a person's game than par is."""
    return tuple(map(str, first_win(deal(seed)).moves or solve(deal(seed)).moves))


@cache
def shuffle(seed: str) -> tuple[str, str]:
    """Two moves that leave the opening board as it was."""
    pile = next(place for place in ("f1", "f3", "f5", "f7") if deal(seed).board.pile(place))
    return f"{pile}-c1", f"c1-{pile}"


class Racer(Player):
    """`plan` holds the moves still to be made, as (match, the move's number from 1, move)."""

    rival: "Racer"

    def __init__(self) -> None:
        super().__init__()
        self.player = ""
        self.plan: deque[tuple[str, int, str]] = deque()
        # The moves that the rival has yet to see, as (match, the move's number, when it was sent).
        self.unshown: deque[tuple[str, int, float]] = deque()
        self._actions: Counter[str] = Counter()
        self._is_drawing = False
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
        """Play the next moves of the plan untimed, a message each, some at a time."""
        for done in range(0, moves, _RUSH):
            steps = [self.plan.popleft() for _ in range(min(_RUSH, moves - done))]
            await asyncio.gather(*(self._gesture(match, [move]) for match, _, move in steps))

    async def skip(self, moves: int) -> None:
        """As `rush`, within one race, in the fewest messages: a gesture can run up to a draw."""
        sent, gesture = [], []
        for left in reversed(range(moves)):
            match, _, move = self.plan.popleft()
            gesture.append(move)
            if move == _DRAW or len(gesture) == _LONGEST_GESTURE or not left:
                sent.append(self._gesture(match, gesture))
                gesture = []
        await asyncio.gather(*sent)

    def _gesture(self, match: str, moves: list[str]) -> asyncio.Future[bytes]:
        self._actions[match] += 1
        return self.request("move", match=match, n=self._actions[match], moves=moves)

    def send_move(self, number: int) -> bool:
        if not self.plan:
            return False
        match, moves_made, move = self.plan.popleft()
        self._actions[match] = n = self._actions[match] + 1
        self._is_drawing = move == _DRAW
        self.unshown.append((match, moves_made, perf_counter()))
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
            self.acknowledged(is_draw=self._is_drawing)
        else:
            self._replies.pop(envelope.id).set_result(message)

    def pushed(self, kind: str, message: bytes) -> None:
        """Time the rival's moves that this push is the first to count."""
        if kind not in ("progress", "counts") or not (unshown := self.rival.unshown):
            return
        now = perf_counter()
        progress = _read_counts(message) if kind == "counts" else _read_progress(message)
        shown = progress.moves_of(self.rival.player)
        while unshown and unshown[0][0] == progress.match and unshown[0][1] <= shown:
            self.tally.deliveries.append(now - unshown.popleft()[2])

    def connection_lost(self, error: Exception | None) -> None:
        super().connection_lost(error)
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(ConnectionError(self.failure))


@contextlib.asynccontextmanager
async def connected(port: int, size: int, kind: type[Kind]) -> AsyncIterator[list[Kind]]:
    racers = [kind() for _ in range(size)]
    try:
        await for_each(racers, lambda racer: racer.enter(port))
        yield racers
    finally:
        for racer in racers:
            racer.close()


@contextlib.asynccontextmanager
async def seated(
    port: int, rooms: int, size: int = 4, races: int = 1, padding: int = 0
) -> AsyncIterator[list[Racer]]:
    """Players who are each in some started races, to be played one after another."""
    async with connected(port, rooms * size, Racer) as racers:
        await start_races(racers, size, races, padding)
        yield racers


async def start_races(
    racers: Sequence[Racer], size: int = 4, races: int = 1, padding: int = 0
) -> None:
    """With `padding`, each plan begins with about that many moves that change nothing."""

    async def start_in(room: int) -> None:
        players = racers[room * size : (room + 1) * size]
        for race in range(races):
            seed = SEEDS[(room + race) % len(SEEDS)]
            match = (await players[0].ask("create", seed=seed, countdown=0))["match"]
            await join(players, match)
            await players[0].ask("start", match=match)
            plan_moves(players, match, shuffle(seed) * (padding // 2) + winning_line(seed))

    await for_each(range(len(racers) // size), start_in)


async def join(racers: Sequence[Racer], match: str) -> None:
    make_rivals(racers)
    await for_each(racers, lambda racer: racer.request("join", match=match, **_RELEASE_AT_ITS_BEST))


def plan_moves(racers: Sequence[Racer], match: str, line: Sequence[str]) -> None:
    plan = [(match, number, move) for number, move in enumerate(line, 1)]
    for racer in racers:
        racer.plan += plan


async def spread_out(racers: Sequence[Racer], moves_to_keep: int) -> None:
    """Take each to a different point of the game: an opening has none of the draws that follow."""
    chance = Random(0)
    await for_each(racers, lambda x: x.skip(chance.randint(0, len(x.plan) - moves_to_keep)))
