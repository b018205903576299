import asyncio

import pytest

from clients.sdk import Refused
from tests.support.club import Club, finish, on_each_store


async def begin(host, **settings):
    reply = await host.request("create", **{"countdown": 0, **settings})
    return reply["series"], reply["match"]


def summary(series):
    return [(row.place, row.name, row.points, row.places) for row in series.table]


async def test_points_add_up_while_people_miss_rounds_and_arrive_late(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    code, first = await begin(ada, rounds=3, goal=26)
    await club.play(first, bo, ada)
    between = await cy.club.series(code)
    assert summary(between) == [(1, "Bo", 2, [1]), (2, "Ada", 1, [2])]
    assert (between.played, between.finished, between.winners) == (1, False, [])
    second = await club.play(await cy.club.next_round(code), ada, cy, bo)
    third = await club.play(await ada.club.next_round(code), ada, cy)
    end = await ada.club.series(code.lower())
    assert summary(end) == [
        (1, "Ada", 6, [2, 1, 1]),
        (2, "Bo", 3, [1, 3, None]),
        (3, "Cy", 3, [None, 2, 2]),
    ]
    assert (end.finished, end.winners, end.matches) == (True, [ada.player], [first, second, third])
    rounds = [await ada.look(match) for match in end.matches]
    assert len({each.commitment for each in rounds}) == 3
    assert {(each.settings.goal, each.host) for each in rounds} == {(26, ada.player)}
    with pytest.raises(Refused, match="the series is over"):
        await bo.club.next_round(code)


@on_each_store
async def test_every_way_of_asking_leads_to_one_next_round(club):
    ada, bo, cy, di = await club.players("Ada", "Bo", "Cy", "Di")
    code, first = await begin(ada, rounds=2, key="once")
    assert await begin(ada, rounds=2, key="once") == (code, first)
    assert await cy.club.next_round(code) == first
    seats = await club.start(first, ada, bo)
    await finish(seats)
    asked = await asyncio.gather(
        seats[0].rematch(), cy.club.next_round(code), di.club.next_round(code)
    )
    await seats[1].until(lambda: seats[1].next_match)
    assert {*asked, (await di.club.series(code)).match} == {seats[1].next_match} != {first}


async def test_a_tie_is_shared_and_a_rematch_after_the_final_starts_a_new_series(club):
    ada, bo = await club.players("Ada", "Bo")
    code, first = await begin(ada, rounds=2)
    await club.play(first, ada, bo)
    seats = await club.start(await bo.club.next_round(code), bo, ada)
    await club.lead(seats[0])
    await finish(seats)
    assert (await bo.club.series(code)).winners == [ada.player, bo.player]
    again = (await bo.look(await seats[0].rematch())).origin["ref"]
    fresh = await bo.club.series(again)
    assert again != code and (fresh.rounds, fresh.played) == (2, 0)
    party = await ada.parties.get(code)
    assert (party.past_series, party.outcome) == ([code], fresh.outcome)
    final = await ada.club.series(party.past_series[-1])
    assert final.outcome.headline.text == "Ada and Bo share the series"
    assert [row.result.key for row in final.table] == ["result_shared"] * 2
    last = await ada.club.history(limit=2)
    assert [match.result.text for match in last.matches] == ["Resigned", "Won"]


async def test_a_lobby_that_closes_unplayed_is_no_round_and_a_bot_keeps_its_row(club):
    ada = await club.player("Ada")
    code, first = await begin(ada, rounds=2, bots=[5], goal=2)
    await (await ada.join(first)).end()
    for _ in range(2):
        assert not (await ada.club.series(code)).finished
        await club.play(await ada.club.next_round(code), ada)
    table = summary(await ada.club.series(code))
    assert table == [(1, "Cheetah", 4, [1, 1]), (2, "Ada", 2, [2, 2])]


async def test_a_series_outlives_a_restart(store_options, clock):
    async with Club(store_options, clock) as before:
        await before.add_node()
        ada, bo = await before.players("Ada", "Bo")
        code, first = await begin(ada, rounds=2)
        await before.play(first, ada, bo)
    async with Club(store_options, clock) as after:
        await after.add_node()
        ada = await after.player("Ada", token=ada.token)
        (seat,) = await after.start(await ada.club.next_round(code), ada)
        await after.lead(seat)
        await finish([seat])
        assert summary(await ada.club.series(code))[0] == (1, "Ada", 3, [1, 1])


async def test_a_club_evening_of_a_hundred(club):
    members = await club.players(*(f"Member {number}" for number in range(100)))
    code, _ = await begin(members[0], rounds=2, time_limit=300)
    for _ in range(2):
        (match,) = set(await asyncio.gather(*(x.club.next_round(code) for x in members)))
        seats = await asyncio.gather(*(member.join(match) for member in members))
        await seats[0].start()
        await seats[0].until(lambda seats=seats: seats[0].dealt)
        await club.lead(seats[0])
        club.clock.skip(300)
        await seats[0].until(lambda seats=seats: seats[0].phase == "finished")
        await asyncio.gather(*(x.until(lambda x=x: x.phase == "finished") for x in seats))
    end = await members[0].club.series(code)
    assert end == await members[1].club.series(code) and len(end.table) == 100
    assert [(row.place, row.points) for row in end.table] == [(1, 200), *[(2, 2)] * 99]
    assert (await members[-1].club.profile()).races == 2


async def test_an_unknown_series_and_a_wrong_count_are_named(club):
    ada = await club.player("Ada")
    with pytest.raises(Refused, match="no series K7QM3X"):
        await ada.club.series("K7QM3X")
    with pytest.raises(Refused, match="rounds"):
        await ada.create(rounds=51)
    with pytest.raises(Refused, match="seed and rounds"):
        await ada.create(rounds=2, seed="friday")


async def test_a_damaged_round_leaves_the_rest_of_the_series(club):
    ada, bo = await club.players("Ada", "Bo")
    code, first = await begin(ada, rounds=3)
    await club.play(first, ada, bo)
    second = await ada.club.next_round(code)
    await club.damage(second, ada)
    assert (await ada.club.series(code)).played == 1
    assert await ada.club.next_round(code) not in (first, second)
