"""Shortcuts for tests that race through the SDK."""

from engine.game import DRAW, FACE_DOWN, Move, deal
from tests.conformance import SEED, WIN


def board_after(count):
    """The board after that many moves of the winning line."""
    dealt = deal(SEED)
    return dealt.play_all(dealt.board, map(Move.parse, WIN[:count]))


async def start_race(host, *guests, **settings):
    """Everyone's seat, in a running race on the deal that `WIN` wins."""
    code = await host.create(**{"seed": SEED, "countdown": 0, **settings})
    seats = [await client.join(code) for client in (host, *guests)]
    await seats[0].start()
    for seat in seats:
        await seat.until(lambda seat=seat: seat.dealt)
    return seats


async def play_line(seat, moves):
    """Play without waiting, except to see a drawn card; then wait for every reply."""
    await seat.until(lambda: seat.dealt)
    for move in moves:
        if move.startswith(DRAW.target) and FACE_DOWN in seat.board.pile(DRAW.target):
            await seat.settled()
        seat.play(move)
    await seat.settled()
