"""A whole race through the SDK, for tests that do something to the servers along the way."""

import asyncio

from engine.race import read_record
from tests.conformance import WIN
from tests.support.racing import play_line


async def play_to(seats, length):
    """Everyone plays on, up to that many moves of the winning line."""
    await asyncio.gather(*(play_line(seat, WIN[len(seat.gestures) : length]) for seat in seats))


async def finish(seats):
    """Everyone wins, and the record must hold each of their moves once."""
    await play_to(seats, len(WIN))
    for seat in seats:
        await seat.until(lambda seat=seat: seat.phase == "finished")
        assert seat.board.won and seat.standings == seats[0].standings
    race = read_record(await seats[0].client.record(seats[0].code))
    assert [seat.run.n for seat in race.seats.values()] == [len(WIN)] * len(seats)


async def race_through(seats, trouble):
    """Finish the race, with the blocking `trouble` begun while moves are on their way."""
    await play_to(seats, 40)
    playing = asyncio.create_task(play_to(seats, 120))
    await seats[0].until(lambda: len(seats[0].gestures) > 50)
    await asyncio.gather(asyncio.to_thread(trouble), playing)
    await finish(seats)
    assert not any(seat.refusal for seat in seats)
