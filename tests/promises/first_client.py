"""A program written against version 1, and run with its SDK and engine.

It takes a server's address, and prints a line when it wants the server's clock to be two days on.
"""

import asyncio
import sys

import pytest

import engine
from clients.sdk import Client
from engine import RecordError, read_record, solve, timelines


async def begin(code, *clients):
    seats = [await client.join(code) for client in clients]
    for seat in seats:
        await seat.ready()
    await seats[0].start()
    for seat in seats:
        await seat.until(lambda seat=seat: seat.dealt)
    return seats


async def finish(seats):
    for seat in seats:
        if seat.racing:
            await seat.resign()
    await seats[0].until(lambda: seats[0].phase == "finished")
    return seats[0]


async def play(code, leader, *others):
    """The leader brings a card home, and everyone resigns."""
    seats = await begin(code, leader, *others)
    first, hints = seats[0], engine.Hints()
    while first.racing and first.board.home < 2:
        first.play(hints.next(first.board))
        await first.settled()
    return await finish(seats)


async def read(client, code):
    """The match in its record, which must have the results that the server shows."""
    race, rows = read_record(await client.record(code)), (await client.look(code)).standings
    for told, row, game in zip(rows, race.table.finish.standings, timelines(race), strict=True):
        assert row == tuple(getattr(told, field) for field in row._fields)
        assert (game.place, game.frames[-1].board.home) == (told.place, told.home)
    return race


async def evening(url):
    async with Client(url, name="Ada") as ada, Client(url, name="Bo") as bo:
        seats = await begin(await ada.create(seed="friday", countdown=0, goal=6, bots=[5]), ada, bo)
        # More events than one page of the record holds.
        for _ in range(110):
            seats[1].play(engine.DRAW)
            seats[1].undo()
        await seats[1].settled()
        for move in solve(engine.deal("friday"), goal=6).moves:
            seats[0].play(move)
        await seats[0].settled()
        first = await finish(seats)
        race = await read(ada, first.code)
        assert race.seat_of(bo.player).run.n == 220 and len(race.table.ready) == 2

        kept = await ada.keep("friday", [{"name": "Ada", "steps": [[900, "s-w"]]}])
        codes = {
            "race": (await play(await first.rematch(), ada, bo)).code,
            "ghost": (await play(await bo.create(ghosts=first.code, countdown=0), bo)).code,
            "series": (await play(await ada.create(rounds=2, countdown=0), ada, bo)).code,
            "daily": (await play(await ada.create(daily=True, countdown=0), ada)).code,
            "practice": kept,
        }
        tied = await finish(await begin(await ada.create(countdown=0), ada, bo))
        assert [row.place for row in tied.standings] == [1, 1]
        with pytest.raises(RecordError, match="needs a newer version"):
            read_record(await ada.record(tied.code))

    print(flush=True)
    await asyncio.to_thread(input)
    async with Client(url, name="Cy") as cy:
        for kind, code in codes.items():
            assert (await read(cy, code)).table.origin.kind == kind


assert "first-sdk.zip" in engine.__file__
asyncio.run(evening(sys.argv[1]))
