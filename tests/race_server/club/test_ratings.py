import random
from collections import defaultdict

import pytest

from benchmarks import farms
from clients.sdk import Refused
from engine.race import Worth
from engine.race.commands import End, Resign, Undo
from race_server.admin.moderation.orders import Moderator
from race_server.admin.rebuilding import rebuild
from race_server.club.careers import Career
from race_server.club.ratings import is_rated, rate_as_before_ranked, rate_ranked
from race_server.club.results import result_of
from tests.support.club import finish, on_each_store
from tests.support.story import racing


async def test_a_ranked_race_moves_ratings_and_a_friendly_one_does_not(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    friendly = await club.play_ranked(
        await club.start(await ada.create(countdown=0, goal=26), ada, bo)
    )
    result = await bo.club.result(friendly)
    assert (result.rated, [x.rating for x in result.players]) == (False, [None, None])
    assert ((await ada.club.profile()).wins, (await ada.club.profile()).rating) == (1, None)
    results = [await cy.club.result(await club.ranked_race(ada, bo, cy)) for _ in range(2)]
    first, _, last = results[0].players
    assert results[0].rated and first.change > 0 > last.change
    assert [each.rating - each.change for each in results[0].players] == [1500] * 3
    profile = await ada.club.profile()
    assert [rating for _, rating in profile.chart] == [x.players[0].rating for x in results]
    assert (profile.provisional, profile.place) == (True, None)
    board = await ada.club.leaderboard()
    assert (board.total, board.rows, board.you) == (0, [], None)


@on_each_store
async def test_boards_list_settled_players_until_they_are_banned_and_again_after(club):
    players = ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    await club.settle(*players)
    await club.ranked_race(await club.player("New"), await club.player("Newer"))
    for player, seconds in (ada, 80), (bo, 90):
        await club.daily(player, seconds)
    challenge = await club.race(ada, cy, goal=26)
    await club.race(bo, ghosts=challenge)
    await club.race(ada, ghosts=challenge)

    async def boards():
        ratings, daily = await bo.club.leaderboard(), await bo.club.daily()
        attempts = await bo.request("challenge", match=challenge)
        return (
            (ratings.total, [(x.place, x.name) for x in ratings.rows], ratings.you.place),
            [x.name for x in (await bo.club.leaderboard(offset=1, limit=1)).rows],
            (daily.total, [(x.place, x.name) for x in daily.rows], daily.you.place),
            (attempts["total"], [x["name"] for x in attempts["rows"]]),
            [(await bo.club.profile(x.player)).place for x in players],
        )

    before = await boards()
    assert before[0] == (3, [(1, "Ada"), (2, "Bo"), (3, "Cy")], 2)
    assert before[3:] == ((2, ["Ada", "Bo"]), [1, 2, 3])
    moderator = Moderator(club.store, club.clock)
    await moderator.ban(ada.player)
    without = (2, [(1, "Bo"), (2, "Cy")], 1), ["Cy"], (1, [(1, "Bo")], 1), (1, ["Bo"]), [None, 1, 2]
    assert await boards() == without
    await rebuild(club.store, lambda *_: None)
    assert await boards() == without
    await moderator.ban(ada.player, banned=False)
    assert await boards() == before
    await moderator.ban(ada.player)
    club.clock.skip(86_400)
    (day,) = (await bo.club.archive()).days
    assert (day.total, day.best.name) == (1, "Bo")
    assert [x.name for x in (await bo.look(await bo.create(day=day.day))).players] == ["Bo"]


def in_order(field):
    return [Worth(n + 1, "finished", n == 0, field - n) for n in range(field)]


def race_in_order(careers, *players):
    """Gives the winner's gain. Each race starts a minute after the winner's last."""
    winner = careers[players[0]]
    before, start = winner.rating, sum(career.rated for career in careers.values()) * 60_000
    rate_ranked({x: careers[x] for x in players}, in_order(len(players)), start)
    return winner.rating - before


@pytest.mark.parametrize("field", [2, 8, 30])
def test_equal_players_are_provisional_after_ten_races_and_settled_after_forty(field):
    careers, chance, provisional = defaultdict(Career), random.Random(1), []
    for _ in range(40):
        race_in_order(careers, *map(str, chance.sample(range(field), field)))
        provisional.append({career.provisional for career in careers.values()})
    assert (provisional[9], provisional[-1]) == ({True}, {False})
    assert abs(sum(career.rating for career in careers.values()) / field - 1500) < 25


def test_gains_from_one_opponent_fade_but_can_be_won_back_in_full():
    careers = defaultdict(Career)
    gains = [race_in_order(careers, "ada", "bo") for _ in range(20)]
    assert gains[:3] == [105, 39, 19] and gains[-1] == 0 and sum(gains) <= 200
    assert race_in_order(careers, "ada", "cy") > 10
    assert race_in_order(careers, "bo", "ada") > 50


def test_a_tie_rates_alike():
    careers = {str(n): Career() for n in range(10)}
    rate_ranked(careers, [*in_order(1), *[Worth(2, "resigned", False, 1)] * 9], 0)
    first, *rest = (career.rating for career in careers.values())
    assert first > 1500 > rest[0] and len(set(rest)) == 1


@pytest.mark.parametrize(
    ("farm", "rating", "listed"),
    [
        (farms.too_fast, 1500, False),
        (farms.idle_losers, 1500, False),
        (farms.all_at_once, 1605, False),
        (farms.one_loser, 1700, True),
        (farms.fresh_losers, 1800, True),
    ],
)
def test_what_a_farm_gains(farm, rating, listed, monkeypatch):
    monkeypatch.setattr(farms, "RACES", 60)
    club = farms.Club()
    farm(club)
    farmer = club.careers[farms.FARMER]
    assert (farmer.rating, farmer.on_leaderboard) == (pytest.approx(rating, abs=2), listed)


def test_results_of_earlier_revisions_rate_as_they_did():
    careers = [Career() for _ in range(3)]
    rate_as_before_ranked(careers, [Worth(n, "resigned", n == 1, 4 - n) for n in (1, 2, 3)], 1)
    assert [career.rating for career in careers] == [1615, 1529, 1357]
    careers = [Career() for _ in range(10)]
    first = Worth(1, "finished", False, 10, interfered=True)
    rate_as_before_ranked(careers, [first, *[Worth(2, "resigned", False, 1)] * 9], 2)
    (rest,) = {career.rating for career in careers[1:]}
    assert careers[0].rating == 1500 > rest


def ended(story):
    for seat in story.race.seats.values():
        if story.seat(seat.who.player).status == "racing":
            story.when(Resign(seat.who.player))
    return result_of(story.race)


@pytest.mark.parametrize(
    ("homes", "rated"),
    [((26, 12), True), ((26, 1), False), ((26, 2), False), ((25, 12), False), ((30, 28), True)],
)
def test_two_must_really_play_and_one_get_as_far_as_a_sprint(homes, rated):
    story = racing(ranked=True)
    story.wait(60_000)
    for player, home in zip(("ada", "bo"), homes, strict=True):
        if home > 1:
            story.play_until(player, home)
    assert is_rated(ended(story)) == rated


def test_taking_cards_back_does_not_take_a_player_out_of_the_race():
    story = racing(secret=True)
    story.wait(60_000)
    story.play_until("bo", 12)
    while story.seat("bo").run.gestures:
        story.when(Undo("bo", story.seat("bo").run.n + 1))
    assert {x.player: x.took_part for x in ended(story).placings} == {"ada": False, "bo": True}


def test_a_ranked_race_that_the_server_calls_off_is_rated_only_after_a_finish():
    for home, rated in (51, False), (52, True):
        story = racing(ranked=True, goal=52)
        story.wait(60_000)
        story.play_until("bo", 12)
        story.play_until("ada", home)
        story.when(End(None))
        assert is_rated(result_of(story.race)) == rated


@pytest.mark.parametrize(
    ("revision", "seconds", "too_fast"),
    [(3, 44, True), (3, 77, True), (3, 78, False), (2, 41, True), (2, 44, False)],
)
def test_a_game_faster_than_a_person_could_play(revision, seconds, too_fast):
    story = racing("ada", revision=revision)
    story.wait(seconds * 1000)
    story.play_until("ada", 104)
    assert ended(story).placings[0].too_fast == too_fast


def test_neither_a_pause_before_the_last_card_nor_a_late_seat_hides_such_a_pace():
    story = racing("ada")
    story.play_until("ada", 103)
    story.wait(300_000)
    story.arrive("bo")
    story.play_until("ada", 104)
    story.play_until("bo", 104)
    assert [x.too_fast for x in ended(story).placings] == [True, True]


async def test_a_race_in_which_nobody_moved_gives_no_win_rating_or_points(club):
    ada, bo = await club.players("Ada", "Bo")
    created = await ada.request("create", rounds=2, countdown=0, ranked=True)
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


async def test_people_are_rated_among_themselves_beside_bots_programs_and_idlers(club):
    ada, bo, idler = await club.players("Ada", "Bo", "Idler")
    program = await club.player("Program", bot=True)
    assert not (await ada.club.result(await club.ranked_race(ada, program, bots=[1]))).rated
    code = await ada.create(countdown=0, ranked=True, goal=26)
    seats = await club.start(code, program, ada, bo, idler)
    with pytest.raises(Refused, match="not finished"):
        await ada.club.result(code)
    await seats.pop().resign()
    await club.win(seats[0], seconds=0)
    await club.play_ranked(seats[1:])
    unrated, won, lost, idle = (await ada.club.result(code)).players
    assert unrated.rating is idle.rating is None and won.change == -lost.change > 0
    notes = [(await x.club.result(code)).note for x in (ada, idler)]
    assert [note and note.key for note in notes] == [None, "unrated_no_part"]


async def test_an_inhuman_pace_is_marked_and_left_off_the_boards(club):
    cheat, ada, bo = await club.players("Cheat", "Ada", "Bo")
    seats = await club.start(await cheat.create(countdown=0, ranked=True, goal=26), cheat, ada, bo)
    await club.win(seats[0], seconds=0)
    await club.play_ranked(seats[1:])
    result = await ada.club.result(seats[0].code)
    assert [(x.too_fast, x.rating is None) for x in result.players] == [
        (True, True),
        (False, False),
        (False, False),
    ]
    profile = await cheat.club.profile()
    assert (profile.wins, profile.best, profile.rivals) == (0, [], [])
    await club.daily(cheat, seconds=44)
    assert (await ada.club.daily()).total == 0
