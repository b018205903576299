import asyncio

import pytest

from clients.sdk import Refused
from tests.conformance import SEED, WIN
from tests.support.club import finish, on_each_store


async def test_a_profile_adds_up_wins_best_times_and_meetings(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    for seconds in (90, 60, 120):
        seats = await club.start(await ada.create(countdown=0, goal=26), bo, ada)
        await club.win(seats[1], seconds)
        await finish(seats)
    await club.race(bo, ada, cy)
    profile = await ada.club.profile()
    assert (profile.races, profile.wins) == (4, 3)
    ((goal, time),) = [(best.goal, best.time) for best in profile.best]
    assert goal == 26 and time == min(x.time or 1e9 for x in (await ada.club.history()).matches)
    assert [(x.name, x.wins, x.losses) for x in profile.rivals] == [("Bo", 3, 1), ("Cy", 1, 0)]
    assert [x.name for x in (await cy.club.profile(ada.player)).rivals] == ["Cy"]


@on_each_store
async def test_history_is_paged_and_links_a_private_match_for_its_players_only(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    private, public = await club.race(ada, bo), await club.race(ada, bo, public=True)
    alone = await ada.keep(SEED, [{"name": "Ada", "steps": [[900, WIN[0]]]}])

    async def links(viewer, **paging):
        history = await viewer.club.history(ada.player, **paging)
        assert history.total == 3
        return [(match.match, match.against) for match in history.matches]

    assert await links(ada) == [(alone, []), (public, ["Bo"]), (private, ["Bo"])]
    assert await links(bo, offset=1, limit=1) == [(public, ["Bo"])]
    assert await links(bo, offset=2) == [(private, ["Bo"])]
    assert await links(cy) == [(None, []), (public, ["Bo"]), (None, [])]


@pytest.mark.parametrize("player", ["a" * 20, "x:{y}*", "cursor", ""])
async def test_an_unknown_player_is_not_found(club, player):
    ada = await club.player("Ada")
    with pytest.raises(Refused) as caught:
        await ada.club.profile(player)
    assert caught.value.code == "not_found"
    assert (await ada.club.profile()).name == "Ada"


async def test_a_new_name_shows_on_every_board(club):
    ada, bo = await club.players("Ada", "Bo")
    await club.settle(ada, bo)
    await club.daily(ada)
    assert await ada.club.rename(" [b]Bo\x1b ") == ada.name == "[b]Bo"
    assert (await bo.club.leaderboard()).rows[0].name == "[b]Bo"
    assert (await bo.club.daily()).rows[0].name == "[b]Bo"
    assert (await bo.club.profile()).rivals[0].name == "[b]Bo"
    assert (await ada.join(await ada.create())).players[0].name == "[b]Bo"


async def test_a_code_makes_another_device_the_same_player_for_good(club):
    ada, phone, bo = await club.players("Ada", "Phone", "Bo")
    await club.race(ada, bo)
    code = (await ada.club.link_code()).code
    for _ in range(2):
        assert await phone.club.link_device(f" {code[:4].lower()}-{code[4:]}") == "Ada"
    assert phone.player == ada.player and phone.token != ada.token
    later = await club.player("Ada", token=phone.token)
    assert later.player == ada.player and (await later.club.history()).total == 1
    stored = [
        entry
        async for name in club.store.log_names()
        for entry in (await club.store.read(name)).entries
    ]
    for secret in (code, ada.token, phone.token):
        assert secret.encode() not in b"".join(stored)


@on_each_store
async def test_a_code_works_once_and_for_ten_minutes(club):
    ada, *others = await club.players("Ada", "Bo", "Cy")
    code = (await ada.club.link_code()).code
    outcomes = await asyncio.gather(
        *(x.club.link_device(code) for x in others), return_exceptions=True
    )
    assert sorted(type(each).__name__ for each in outcomes) == ["Refused", "str"]
    code = (await ada.club.link_code()).code
    club.clock.skip(601)
    for attempt in (code, "WRONG"):
        with pytest.raises(Refused, match="wrong, used, or over ten minutes old"):
            await (await club.player("Di")).club.link_device(attempt)


async def test_a_race_under_the_old_name_does_not_bring_it_back(club):
    ada, bo = await club.players("Ada", "Bo")
    seats = await club.start(await ada.create(countdown=0), ada, bo)
    await ada.club.rename("Lady Ada")
    await club.lead(seats[0])
    await finish(seats)
    assert (await bo.club.profile(ada.player)).name == "Lady Ada"


async def test_a_ghost_race_can_not_publish_the_link_of_its_private_match(club):
    ada = await club.player("Ada")
    private = await ada.keep(SEED, [{"name": "Ada", "steps": [[900, WIN[0]]]}])
    seat = await ada.join(await ada.create(ghosts=private))
    for request in (ada.create(ghosts=private, public=True), seat.configure(public=True)):
        with pytest.raises(Refused, match="can't be public"):
            await request
