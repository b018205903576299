import pytest

from clients.sdk import Refused
from race_server.admin.moderation.orders import Moderator


async def refusal(asking):
    with pytest.raises(Refused) as caught:
        await asking
    return caught.value.code, caught.value.key


async def test_a_ranked_race_takes_no_known_deal_whichever_is_asked_first(club):
    ada = await club.player("Ada")
    raced, refused = await club.race(ada, await club.player("Bo")), ("bad_request", "ranked_deal")
    for deal in {"seed": "friday"}, {"ghosts": raced}, {"daily": True}, {"day": "2026-01-01"}:
        assert await refusal(ada.create(ranked=True, **deal)) == refused
    for deal in {"seed": "friday"}, {"ghosts": raced}:
        code = await ada.create(**deal)
        assert await refusal(ada.request("settings", match=code, ranked=True)) == refused
    assert await refusal(ada.create(ranked=True, goal=2)) == ("bad_request", "ranked_goal")
    cup = ada.tournaments.create("Cup", ranked=True, undo="free")
    assert await refusal(cup) == ("bad_request", "ranked_undo")


async def test_a_party_removes_no_rival_until_the_race_is_over_and_stays_ranked(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    first = await club.ranked_race(ada, bo, cy, rounds=2, teams=2)
    party = (await ada.look(first)).party
    await ada.request("cohost", party=party, player=cy.player)
    seats = await club.start(await ada.club.next_round(party), ada, bo, cy)
    settings = seats[0].settings
    assert (settings.ranked, settings.undo, settings.spectator_delay) == (True, "safe", 60)
    refused = "forbidden", "ranked_no_host"
    for host in (ada, cy):
        assert await refusal(host.request("end", match=seats[0].code)) == refused
        for code in (first, seats[0].code):
            assert await refusal(host.request("kick", match=code, player=bo.player)) == refused
    await seats[0].lock()
    await bo.join(seats[0].code)
    assert await Moderator(club.store, club.clock).end(seats[0].code)
    await seats[0].until(lambda: seats[0].phase == "finished")
    await seats[0].kick(bo.player)
