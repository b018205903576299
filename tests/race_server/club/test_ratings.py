import pytest

from clients.sdk import Refused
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


async def test_a_rating_is_provisional_for_nine_races(club):
    ada, bo = await club.players("Ada", "Bo")
    results = [await ada.club.result(await club.race(ada, bo)) for _ in range(10)]
    assert [each.players[0].provisional for each in results] == [True] * 9 + [False]
    profile = await ada.club.profile()
    assert [rating for _, rating in profile.chart] == [x.players[0].rating for x in results]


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


async def test_a_host_gains_nothing_by_ending_the_race_while_ahead(club):
    ada, bo = await club.players("Ada", "Bo")
    seat, _ = await club.start(await ada.create(countdown=0), ada, bo)
    await seat.end()
    assert not (await ada.club.result(seat.code)).rated
