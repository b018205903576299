import asyncio

import pytest

from clients.sdk import Refused
from engine.race import read_record
from tests.race_server.tournaments.test_tournament_night import seen, sign_up
from tests.support.club import finish
from tests.support.wire import eventually, lobby


async def press(client):
    return await client.join((await client.club.quick()).match)


async def test_two_who_press_at_once_on_different_nodes_meet_again_and_again(club):
    ada, bo = await club.players("Ada", "Bo")
    codes = set()
    for _ in range(3):
        seats = await asyncio.gather(press(ada), press(bo))
        assert seats[0].code == seats[1].code
        await seats[0].until(lambda seats=seats: seats[0].phase == "countdown")
        club.clock.skip(10)
        for seat in seats:
            await seat.until(lambda seat=seat: seat.dealt)
        await club.lead(seats[0])
        await finish(seats)
        codes.add(seats[0].code)
    assert len(codes) == 3
    assert (await ada.club.result(seats[0].code)).rated
    assert read_record(await ada.record(seats[0].code)).table.origin.kind == "quick"


async def test_one_who_waits_is_no_host_and_is_offered_a_bot(club):
    ada = await club.player("Ada")
    pairing = await ada.club.quick()
    assert (pairing.offer_bot_after, pairing.bot_level) == (15, 2)
    seat = await ada.join(pairing.match)
    club.clock.skip(120)
    with pytest.raises(Refused, match="only the host"):
        await seat.lock()
    assert (await ada.club.quick()).match == seat.code


async def test_nobody_is_matched_with_a_player_who_has_gone(club, wires):
    gone, bo = await wires(club.servers[0], "Gone"), await club.player("Bo")
    code = (await gone.ok("quick"))["match"]
    await gone.ok("join", match=code)
    await gone.close()

    async def is_empty():
        return not (await bo.look(code)).players

    await eventually(is_empty)
    seat = await press(bo)
    assert (seat.code, seat.phase, seat.total) == (code, "lobby", 1)


async def test_of_two_public_lobbies_the_nearer_in_rating_is_chosen(club):
    strong, weak, good, poor = await club.players("Strong", "Weak", "Good", "Poor")
    await club.race(strong, weak)
    await club.race(good, poor)
    lobbies = [await x.join(await x.create(public=True)) for x in (strong, weak)]
    await good.join(await good.create(public=True, seed="known"))

    async def all_are_listed():
        return len(await good.races()) == len(await poor.races()) == 3

    await eventually(all_are_listed)
    assert [(await x.club.quick()).match for x in (good, poor)] == [x.code for x in lobbies]


async def test_a_damaged_lobby_is_passed_over(club):
    ada = await club.player("Ada")
    damaged = (await ada.club.quick()).match
    await club.damage(damaged, ada)
    assert (await press(ada)).code != damaged


async def test_nobody_is_sent_to_a_lobby_that_would_refuse_them(node, wires):
    ada, bo, cy, zed = [await wires(node, name) for name in ("Ada", "Bo", "Cy", "Zed")]
    cup = await sign_up(ada, ada, bo, public=True)
    await ada.ok("start_tournament", tournament=cup)
    heat = (await seen(ada, cup, lambda state: state["match"]))["match"]
    await ada.ok("join", match=heat)
    assert (await zed.ok("look", match=heat))["locked"]

    first = await lobby(cy, zed, public=True)
    await cy.ok("kick", match=first, player=zed.player)
    await cy.ok("end", match=first)
    second = (await cy.ok("rematch", match=first))["match"]
    await cy.ok("join", match=second)
    assert (await (await wires(node, "Di")).ok("quick"))["match"] == second
    found = (await zed.ok("quick"))["match"]
    assert (await zed.ok("join", match=found))["origin"]["kind"] == "quick"


async def test_those_on_the_results_and_those_in_the_rematch_have_one_chat(club):
    players = ada, _, cy = await club.players("Ada", "Bo", "Cy")
    seats = [await press(player) for player in players]
    club.clock.skip(10)
    for seat in seats:
        await seat.until(lambda seat=seat: seat.dealt)
    await finish(seats)
    again = await ada.join(await seats[0].rematch())
    late = await cy.join(again.code)
    await seats[2].leave()

    async def is_at_the_party():
        guests = (await club.servers[0].node.parties.find(again.party)).people
        return guests[players[1].player].sessions

    await eventually(is_at_the_party)
    await seats[0].leave()
    await seats[1].say("coming")
    await again.say("hurry")
    for seat in (seats[1], again, late):
        await seat.until(lambda seat=seat: [x.text for x in seat.chat] == ["coming", "hurry"])
    assert (await ada.look(seats[0].code)).party is None
