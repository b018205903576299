import asyncio

import pytest

from clients.sdk import Refused
from engine.race import read_record
from tests.support.club import finish, on_each_store
from tests.support.racing import play_line
from tests.support.wire import eventually


@pytest.fixture(autouse=True)
def _only_the_test_ends_a_countdown(clock):
    clock.stop()


async def press(client):
    return await client.join((await client.club.quick()).match)


@on_each_store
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
        await club.win(seats[0], seconds=60, home=26)
        await club.win(seats[1], seconds=0, home=12)
        await finish(seats)
        codes.add(seats[0].code)
    assert len(codes) == 3
    assert (await ada.club.result(seats[0].code)).rated
    assert read_record(await ada.record(seats[0].code)).info.origin.kind == "quick"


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
    assert not (await gone.ok("races"))["races"]
    await gone.ok("join", match=code)
    assert [x["ranked"] for x in await eventually(bo.races)] == [True]
    await gone.close()

    async def is_empty():
        return not ((await bo.look(code)).players or await bo.races())

    await eventually(is_empty)
    seat = await press(bo)
    assert (seat.code, seat.phase, seat.total) == (code, "lobby", 1)


async def test_only_those_who_asked_are_paired(club):
    host, ada, bo = await club.players("Host", "Ada", "Bo")
    hosted = await host.join(await host.create(public=True, ranked=True))
    await hosted.ready()
    await eventually(ada.races)
    seats = [await press(ada), await press(bo)]
    assert seats[0].code == seats[1].code != hosted.code and seats[1].total == 2


async def test_a_draw_is_final_and_another_identity_sees_and_gets_nothing(club, wires):
    ada, bo = await club.players("Ada", "Bo")
    seat, _ = await press(ada), await press(bo)
    club.clock.skip(10)
    await seat.until(lambda: seat.dealt)
    await play_line(seat, ["s-w"])
    with pytest.raises(Refused, match="draw can't be undone"):
        await ada.request("undo", match=seat.code, n=2)
    club.clock.skip(55)
    spy = await wires(club.servers[0], "Spy")
    for asked in ({}, {"skip_delay": True}, {"unseen": True}):
        boards = (await spy.ok("watch", match=seat.code, **asked))["boards"]
        assert [board["waste"] for board in boards.values()] == [[], []]
    for request in ("record", "review", "challenge"):
        await spy.refused("wrong_phase", request, match=seat.code)
    await spy.refused("forbidden", "hint", board=seat.board.to_json())
    await spy.refused("forbidden", "join", match=seat.code)


async def test_a_damaged_lobby_is_passed_over(club):
    ada = await club.player("Ada")
    damaged = (await ada.club.quick()).match
    await club.damage(damaged, ada)
    assert (await press(ada)).code != damaged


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
