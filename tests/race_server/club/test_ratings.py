import random

import pytest

from clients.sdk import Refused
from engine.race import Worth
from race_server.club.careers import Career
from race_server.club.ratings import rate
from tests.support.club import finish


async def test_a_race_between_people_moves_their_ratings(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    result = await cy.club.result(await club.race(ada, bo, cy))
    first, _, last = result.players
    assert result.rated and first.change > 0 > last.change
    assert [each.rating - each.change for each in result.players] == [1500] * 3
    board = await cy.club.leaderboard(limit=2)
    assert [(row.place, row.name, row.provisional) for row in board.rows] == [
        (1, "Ada", True),
        (2, "Bo", True),
    ]
    assert (board.total, board.you.place, board.you.rating) == (3, 3, last.rating)
    assert [row.place for row in (await cy.club.leaderboard(offset=2)).rows] == [3]


async def test_a_rating_is_charted_race_by_race(club):
    ada, bo = await club.players("Ada", "Bo")
    results = [await ada.club.result(await club.race(ada, bo)) for _ in range(3)]
    profile = await ada.club.profile()
    assert [rating for _, rating in profile.chart] == [x.players[0].rating for x in results]


@pytest.mark.parametrize("field", [2, 8, 30])
def test_equal_players_are_provisional_after_ten_races_and_settled_after_forty(field):
    careers, chance, provisional = [Career() for _ in range(field)], random.Random(1), []
    for _ in range(40):
        chance.shuffle(careers)
        rate(careers, [Worth(n + 1, "finished", n == 0, field - n) for n in range(field)], 2)
        provisional.append({career.provisional for career in careers})
    assert (provisional[9], provisional[-1]) == ({True}, {False})


def test_a_tie_rates_alike_and_a_host_who_interfered_gains_nothing():
    careers = [Career() for _ in range(10)]
    first = Worth(1, "finished", False, 10, interfered=True)
    rate(careers, [first, *[Worth(2, "resigned", False, 1)] * 9], 2)
    (rest,) = {career.rating for career in careers[1:]}
    assert careers[0].rating == 1500 > rest


async def test_a_race_in_which_nobody_moved_gives_no_win_rating_or_points(club):
    ada, bo = await club.players("Ada", "Bo")
    created = await ada.request("create", rounds=2, countdown=0)
    await finish(await club.start(created["match"], ada, bo))
    await bo.club.rename("Bob")
    assert not (await ada.club.result(created["match"])).rated
    profile, (past,) = await ada.club.profile(), (await ada.club.history()).matches
    assert (profile.races, profile.wins, profile.rating, profile.rivals) == (1, 0, None, [])
    assert (past.place, past.ended, past.against) == (1, "resigned", ["Bob"])
    table = (await ada.club.series(created["series"])).table
    assert [(x.name, x.place, x.points, x.wins) for x in table] == [
        ("Ada", 1, 0, 0),
        ("Bob", 1, 0, 0),
    ]


async def test_a_practice_daily_is_marked_and_today_is_not_archived(club):
    ada = await club.player("Ada")
    for _ in range(2):
        await club.daily(ada)
    assert [x.practice for x in (await ada.club.history()).matches] == [True, False]
    archive = await ada.club.archive()
    assert (archive.total, archive.days) == (0, [])


def test_results_of_revision_1_rate_as_they_did():
    careers = [Career() for _ in range(3)]
    rate(careers, [Worth(n, "resigned", n == 1, 4 - n) for n in (1, 2, 3)], 1)
    assert [career.rating for career in careers] == [1615, 1529, 1357]


async def test_bots_ghosts_programs_and_chosen_seeds_never_count(club):
    ada, bo = await club.players("Ada", "Bo")
    program = await club.player("Program", bot=True)
    against_a_bot = await club.race(ada, bots=[5], goal=2)
    for code in (
        against_a_bot,
        await club.race(ada, bo, ghosts=against_a_bot),
        await club.race(ada, program),
        await club.race(ada, bo, seed="friday"),
        await club.race(ada),
    ):
        assert not (await ada.club.result(code)).rated
    assert (await ada.club.leaderboard()).total == 0


async def test_people_are_rated_among_themselves_beside_a_program(club):
    ada, bo = await club.players("Ada", "Bo")
    program = await club.player("Program", bot=True)
    unrated, won, lost = (await ada.club.result(await club.race(program, ada, bo))).players
    assert unrated.rating is None and won.change == -lost.change > 0


async def test_an_inhuman_pace_is_marked_and_left_off_the_boards(club):
    cheat, ada, bo = await club.players("Cheat", "Ada", "Bo")
    seats = await club.start(await cheat.create(countdown=0), cheat, ada, bo)
    await club.win(seats[0], seconds=0)
    await club.win(seats[1], seconds=100)
    await finish(seats)
    result = await ada.club.result(seats[0].code)
    assert [(x.too_fast, x.rating is None) for x in result.players] == [
        (True, True),
        (False, False),
        (False, False),
    ]
    assert [row.name for row in (await ada.club.leaderboard()).rows] == ["Ada", "Bo"]
    profile = await cheat.club.profile()
    assert (profile.wins, profile.best, profile.rivals) == (0, [], [])


async def test_a_host_gains_nothing_by_removing_a_rival(club):
    ada, bo = await club.players("Ada", "Bo")
    seat, _ = await club.start(await ada.create(countdown=0), ada, bo)
    with pytest.raises(Refused, match="not finished"):
        await ada.club.result(seat.code)
    await seat.kick(bo.player)
    await finish([seat])
    assert not (await ada.club.result(seat.code)).rated


async def test_a_host_gains_no_rating_by_ending_the_race_while_ahead(club):
    ada, bo = await club.players("Ada", "Bo")
    seat, _ = await club.start(await ada.create(countdown=0), ada, bo)
    await club.lead(seat)
    await seat.end()
    assert not (await ada.club.result(seat.code)).rated
    (past,) = (await ada.club.history()).matches
    assert (past.ended, (await ada.club.profile()).wins) == ("stopped", 1)
