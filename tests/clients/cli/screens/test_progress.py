"""What tells a player that they are getting better: splits, and the profile's trend."""

from clients.cli.profile.identity import token_for
from tests.conformance import SEED, WIN
from tests.support.racing import board_after, play_line
from tests.support.terminal import keys_for


async def test_a_split_shows_in_the_race_and_on_the_results(skippy, club):
    line = WIN[: next(n for n in range(len(WIN)) if board_after(n).home == 26)]
    host = await club.player("Bo")
    bo = await host.join(await host.create(seed=SEED, countdown=0))
    ada = await skippy("Ada", "join", bo.code, "--no-autoplay")
    await ada.sees("Players (2)")
    await bo.start()
    await ada.sees("space draw")
    await bo.until(lambda: bo.dealt)
    await play_line(bo, line)
    club.clock.skip(70)
    ada.press(*keys_for(*line))
    await ada.sees("26 home in 1:", "behind Bo")
    await bo.end()
    await ada.sees("26 home: Bo", "you 1:")


async def test_the_profile_shows_the_times_of_past_finishes(skippy, club):
    t = await skippy("Ada", "menu")
    await t.sees("My profile")
    ada = await club.player("Ada", token=token_for(club.servers[0].url, "Ada"))
    for seconds in (190, 70):
        (seat,) = await club.start(await ada.create(countdown=0, goal=26), ada)
        await club.win(seat, seconds)
        await seat.until(lambda seat=seat: seat.phase == "finished")
    await t.do("m", sees="Times")
    assert t.find(r"Times .* 3:\d\d\S* to 1:\d\d")
