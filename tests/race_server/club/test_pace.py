import pytest

from engine.game import deal
from engine.race import Run
from engine.race.commands import Resign
from race_server.club.pace import BOT_PACES, Pace, nearest_bot_level
from race_server.club.results import result_of
from race_server.solving.searches import bot_script
from tests.support.club import finish
from tests.support.story import racing
from tests.support.tournaments import seen, sign_up


@pytest.mark.parametrize("level", [1, 3, 5])
def test_a_bots_pace_is_found_from_races_of_any_length(level):
    runs = [Run.from_steps(deal(seed), bot_script(seed, level, "key")) for seed in "abcd"]
    for goal in (26, 52, 104):
        pace = Pace()
        for run in runs:
            pace = pace.after(goal, next(at for at, home in run.pace() if home >= goal))
        assert pace.game == pytest.approx(BOT_PACES[level], rel=0.3)


def test_recent_and_long_races_count_most():
    slow = Pace().after(104, 900_000)
    assert slow.after(1, 5) == slow and slow.after(3, 4_000).game > 800_000
    for _ in range(4):
        slow = slow.after(104, 160_000)
    assert (nearest_bot_level(Pace()), nearest_bot_level(slow)) == (2, 5)


def test_time_spent_stuck_counts_and_time_spent_away_does_not():
    story = racing()
    story.wait(10_000)
    for player in ("ada", "bo"):
        story.play_until(player, 5)
    story.wait(30_000)
    story.when(Resign("ada"))
    story.wait(1_200_000)
    played = {x.player: x.played_for for x in result_of(story.race).placings}
    assert played == {"ada": 40_000, "bo": 70_000}


async def test_teams_seeds_and_the_offered_bot_go_by_pace_where_nobody_is_rated(club, wires):
    players = await club.players("Ada", "Bo", "Cy", "Di")
    club.clock.stop()
    code = await players[0].create(countdown=0, goal=26)
    seats = await club.start(code, *players)
    for seat, seconds, home in (seats[3], 55, 26), (seats[1], 35, 26), (seats[0], 100, 26):
        await club.win(seat, seconds, home)
    await club.win(seats[2], 100, home=12)
    await finish(seats)
    assert [(await x.club.quick()).bot_level for x in players] == [2, 4, 1, 5]

    code = await players[0].create(teams=2)
    host, *_ = [await player.join(code) for player in players]
    await players[0].request("balance_teams", match=code)
    teams = {x.name: x.team for x in (await players[0].look(host.code)).players}
    assert teams["Di"] == teams["Cy"] != teams["Bo"] == teams["Ada"]

    entrants = [await wires(club.servers[0], x.name, token=x.token) for x in players]
    cup = await sign_up(entrants[0], *entrants)
    await entrants[0].ok("start_tournament", tournament=cup)
    state = await seen(entrants[0], cup, lambda state: state["match"])
    seeds = {x["name"]: x["seed"] for x in state["entrants"]}
    assert sorted(seeds, key=seeds.get) == ["Di", "Bo", "Ada", "Cy"]
