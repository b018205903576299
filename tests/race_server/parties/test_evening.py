"""From one race to the next, with the people spread over two nodes."""

import pytest

from clients.sdk import Link, Refused
from engine.race import read_record, verify_record
from race_server.admin.importing import import_match
from tests.support.club import on_each_store
from tests.support.wire import eventually, lobby, race, record


@pytest.fixture
async def people(club, wires):
    names = ("Ada", "Bo", "Cy", "Di")
    return [await wires(club.servers[n % 2], name) for n, name in enumerate(names)]


async def rematch(host, code, *comers):
    await host.ok("end", match=code)
    following = (await comers[0].ok("rematch", match=code))["match"]
    for wire in comers:
        await wire.ok("leave", match=code)
        await wire.ok("join", match=following)
    return following


@on_each_store
async def test_chat_lock_bans_and_mutes_last_from_race_to_race(people):
    ada, bo, cy, di = people
    first = await race(ada, bo, cy, title="Friday")
    party = (await di.ok("watch", match=first))["party"]
    await ada.ok("lock", match=first)
    await ada.ok("kick", match=first, player=cy.player)
    await cy.push("removed")
    second = await rematch(ada, first, ada)
    assert (await bo.push("rematch"))["next"] == second

    for wire, code in ((ada, second), (bo, first), (di, first)):
        await wire.ok("chat", match=code, text=f"from {wire.player}")
    for wire, code in ((ada, second), (bo, first)):
        assert [(await wire.push("chat"))["match"] for _ in range(3)] == [code] * 3
    await ada.ok("mute", match=first, player=di.player)
    assert (await di.push("notice"))["notice"]["key"] == "you_are_muted"
    assert len((await bo.ok("look", match=second))["chat"]) == 3
    await ada.ok("delete_lines", match=first, player=di.player)
    assert (await di.push("notice"))["notice"]["key"] == "lines_deleted"
    await bo.push("resync")
    await di.refused("forbidden", "chat", match=second, text="again")
    state = await bo.ok("join", match=second)
    assert state["locked"] and [x["player"] for x in state["chat"]] == [ada.player, bo.player]
    for wire in (cy, di):
        await wire.refused("forbidden", "join", match=second)
    await ada.ok("kick", match=second, player=di.player)
    assert (await di.push("removed"))["match"] == first
    await cy.refused("forbidden", "party", party=party)
    assert (await cy.ok("look", match=first))["rematch"] is None
    await ada.ok("readmit", party=party, player=cy.player)
    await cy.ok("join", match=second)

    third = await rematch(ada, second, bo)
    assert (await cy.ok("rematch", match=first))["match"] == third
    now = await bo.ok("party", party=party.lower())
    assert (now["title"], now["match"], now["matches"]) == ("Friday", third, [first])
    for _ in range(10):
        await bo.ok("create", seed="alone")
    listed = [x["party"] for x in (await bo.ok("parties"))["parties"]]
    assert len(listed) == 10 and party in listed
    assert (await di.ok("parties"))["parties"] == []
    kinds = [(await di.ok("resolve", code=code))["kind"] for code in (first, party)]
    assert kinds == ["match", "party"]
    text = await record(ada, first)
    assert party not in text and read_record(text).info.banned == {cy.player}


async def test_a_stand_in_runs_races_and_the_owner_stays_the_owner(people):
    ada, bo, cy, di = people
    code = await lobby(ada, bo, cy)
    party = (await di.ok("look", match=code))["party"]
    await di.ok("party", party=party, follow=True)
    await ada.ok("leave", match=code)
    told = await cy.push("lobby", lambda push: push["host"] == bo.player)
    assert told["owner"] == ada.player
    await bo.ok("lock", match=code)
    for request in ("kick", "mute"):
        await bo.refused("forbidden", request, match=code, player=ada.player)
    assert (await ada.ok("join", match=code))["host"] == ada.player
    await bo.refused("forbidden", "start", match=code)

    await ada.ok("cohost", party=party, player=cy.player)
    await cy.ok("title", party=party, title="Club night")
    await cy.ok("start", match=code)
    await cy.ok("kick", match=code, player=bo.player)
    await ada.ok("hand_over", match=code, player=cy.player)
    await ada.refused("forbidden", "end", match=code)
    await cy.ok("end", match=code)
    state = (await di.push("party_changed", lambda push: push["state"]["over"]))["state"]
    assert (state["owner"], state["title"], state["matches"]) == (cy.player, "Club night", [code])
    assert read_record(await record(di, code)).info.host == cy.player


async def test_a_lobby_waits_for_people_who_are_there_but_not_for_long(people, clock):
    ada, bo, cy, di = people
    clock.stop()
    second = await rematch(ada, await race(ada, bo, cy), ada, bo)
    for wire in (ada, bo):
        await wire.ok("ready", match=second)
    state = await di.ok("watch", match=second)
    assert (state["phase"], state["waiting_for"]) == ("lobby", [cy.player])
    assert state["auto_start_at"] - state["now"] == 60_000
    await cy.ok("join", match=second)
    await ada.ok("settings", match=second, goal=26)
    assert not any(x["ready"] for x in (await bo.ok("look", match=second))["players"])
    for wire in (ada, bo):
        await wire.ok("ready", match=second)
    await cy.close()

    async def waits_for_nobody(code):
        return not (await bo.ok("look", match=code))["waiting_for"]

    await eventually(lambda: waits_for_nobody(second))
    clock.skip(6)
    await bo.push("started", lambda push: push["match"] == second)
    assert (await bo.ok("look", match=second))["total"] == 2

    await bo.ok("resign", match=second)
    await bo.refused("forbidden", "end", match=second)
    clock.skip(121)
    await bo.ok("end", match=second)
    assert read_record(await record(bo, second)).info.finish.reason == "idle"

    await ada.ok("leave", match=second)
    third = (await bo.ok("rematch", match=second))["match"]
    for wire in (bo, di):
        await wire.ok("join", match=third)
        await wire.ok("ready", match=third)
    await eventually(lambda: waits_for_nobody(third))
    clock.skip(6)
    await di.push("started", lambda push: push["match"] == third)


async def test_only_the_live_seat_resigns_by_leaving(node, wires):
    first = await wires(node)
    code = await race(first, await wires(node, "Bo"))
    second = await wires(node, token=first.token)
    await second.ok("join", match=code)
    await first.ok("leave", match=code)
    state = await second.ok("join", match=code)
    assert (state["you"]["status"], state["host"]) == ("racing", first.player)
    await second.ok("leave", match=code)
    assert (await first.ok("join", match=code))["you"]["status"] == "resigned"


async def test_nothing_leads_a_guest_from_a_public_match_to_a_private_one(people, club):
    ada, bo, guest, stranger = people
    first = await race(ada, bo, seed=None, rounds=4)
    party = (await ada.ok("look", match=first))["party"]
    await bo.ok("chat", match=first, text="secret one")
    second = await rematch(ada, first, ada, bo)
    await bo.ok("chat", match=second, text="secret two")
    await ada.ok("settings", match=second, public=True)
    await guest.ok("join", match=second)
    await stranger.ok("watch", match=second)
    await bo.ok("chat", match=second, text="welcome")
    assert (await stranger.push("chat"))["text"] == "welcome"
    await ada.ok("start", match=second)
    third = await rematch(ada, second, ada)
    assert (await guest.push("rematch"))["next"] == third
    await ada.ok("settings", match=third, public=False)
    await bo.ok("chat", match=second, text="secret three")
    fourth = await rematch(ada, third, ada)
    assert (await bo.ok("look", match=second))["rematch"] == fourth
    text = await record(bo, second)
    assert party not in text
    assert not await import_match(club.store, *verify_record(text), 0)
    assert read_record(await record(bo, first)).info.origin.ref is None

    for wire in (guest, stranger):
        state = await wire.ok("look", match=second)
        assert (state["party"], state["rematch"], state["origin"]["ref"]) == (None, None, None)
        assert [line["text"] for line in state["chat"]] == ["welcome"]
        await wire.refused("forbidden", "rematch", match=second)
        read_record(await record(wire, second))
        await wire.ok("history", player=ada.player)
        await wire.ok("parties")
        seen = str(wire.frames)
        assert not [x for x in (party, first, fourth, "secret ") if x in seen]
    await guest.ok("party", party=party, follow=True)
    assert (await guest.push("resync"))["match"] == second
    assert (await guest.ok("look", match=second))["rematch"] == fourth


async def test_a_public_lobby_starts_past_an_idle_host(node, wires, clock):
    code = await lobby(await wires(node), seed=None, public=True)
    for racer in [await wires(node, name) for name in ("Bo", "Cy", "Di")]:
        await racer.ok("join", match=code)
        await racer.ok("ready", match=code)
    clock.skip(31)
    await racer.push("started")


async def test_the_sdk_follows_a_party_from_its_link(club):
    ada, bo = await club.players("Ada", "Bo")
    seat = await ada.join(await ada.create(countdown=0))
    assert Link.parse(str(seat.invite)).party
    party = await bo.parties.follow(str(seat.invite))
    await club.play(party.state.match, ada, bo)
    await party.until(lambda: party.state.over)
    assert {row.name for row in party.state.table} == {"Ada", "Bo"}
    await ada.club.rename("Lady Ada")
    await party.until(lambda: "Lady Ada" in {row.name for row in party.state.table})
    following = await party.next_match()
    await seat.until(lambda: seat.next_match == following)
    await seat.kick(bo.player)
    with pytest.raises(Refused, match="removed"):
        await party.until(lambda: False)
