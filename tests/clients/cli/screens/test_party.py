import re

import pytest

from clients.cli.screens.party import flows as parties
from clients.cli.screens.replay.recording import Moment
from clients.sdk import Refused
from race_server.admin.moderation.overview import all_reports
from race_server.admin.salvage import Losses
from tests.clients.cli.screens.test_club import lead, resign
from tests.conformance import SEED
from tests.support.club import finish
from tests.support.proxy import Proxy


async def pick(t, *labels):
    """Choose from one list after another, by what the lines say."""
    for label in labels:
        number = rf"\d(?=  {re.escape(label)})"
        await t.sees("number or enter")
        await t.finds(number)
        t.press(t.find(number))
    await t.until(lambda: "number or enter" not in t.text)


async def tool(t, *labels):
    await t.sees("@ host")
    await t.do("@")
    await pick(t, *labels)


async def test_the_season_is_shown_and_a_host_starts_the_next(skippy, club):
    ada = await skippy("Ada", "race", "--countdown", 0)
    await ada.sees("you, owner", "/party/")
    bo, cy = await club.players("Bo", "Cy")
    party = await bo.parties.follow(ada.find(r"http://\S+/party/\w+"))
    seats = [await client.join(party.state.match) for client in (bo, cy)]
    await ada.sees("Cy")
    await ada.do("s")
    await seats[0].until(lambda: seats[0].dealt)
    await club.lead(seats[0])
    await tool(ada, "End the race")
    await ada.do("y", sees="Bo wins")
    await ada.do("e", sees="s season")
    await ada.do("s", sees="Season 1")
    await ada.finds(r"1  Bo +3 +1")
    await tool(ada, "Start a new season")
    await ada.do("y", sees="Season 2")
    await ada.sees("Champions  Bo (season 1)")
    await ada.do("s", sees="Invite")
    await ada.quit()


async def test_an_evening_runs_from_one_link(skippy, club, monkeypatch):
    monkeypatch.setattr(parties, "KNOCK_SECONDS", 0.05)
    ada = await skippy("Ada", "race", "--countdown", 0)
    await ada.sees("you, owner", "/party/")
    link = ada.find(r"http://\S+/party/\w+")
    bo, pest = await club.players("Bo", "Pest")
    party = await bo.parties.follow(link)
    seat, heckler = await bo.join(party.state.match), await pest.watch(party.state.match)
    await heckler.say("boo")
    await ada.sees("Not seated: Pest", "Pest: boo")

    await ada.do("%", sees="Pest, for what they said")
    await ada.do("1", sees="Reported")
    ((filed,),) = [x.filings for x in (await all_reports(club.store, Losses()))[pest.player]]
    assert (filed.reason, filed.match, filed.lines[0].text) == ("chat", seat.code, "boo")
    await ada.do("&")
    await pick(ada, "Pest")
    await seat.say("hello")
    await ada.sees("Bo: hello")
    assert "boo" not in ada.text and seat.chat[0].text == "boo"
    await tool(ada, "Mute", "Pest")
    await heckler.until(lambda: heckler.notice and "chat" not in heckler.may)
    await tool(ada, "Delete", "Pest")
    await seat.until(lambda: [line.text for line in seat.chat] == ["hello"])
    await tool(ada, "Remove", "Pest")
    await heckler.until(lambda: heckler.closed)
    await tool(ada, "Name or dismiss", "Bo")
    await ada.sees("Bo co-host")
    await tool_title(ada, "Friday [club]")
    await tool(ada, "Lock")
    await ada.sees("locked")

    cy = await skippy("Cy", "watch", link + ".")
    await cy.sees("The host has locked")
    await ada.do("@", sees="Unlock")
    await seat.lock(False)
    await ada.sees("Lock: no new players")
    await cy.sees("You are watching", "Friday [club]")
    await cy.quit()

    await ada.do("escape", sees="Invite")
    await ada.do("s")
    await lead(ada, club, seat.code)
    await ada.do("/", sees="Say")
    await ada.do(*"good ga", sees="good ga")
    await seat.end()
    await ada.until(lambda: type(ada.app.screen_stack[1]).__name__ == "Results")
    await ada.sees("Say", "good ga")
    await ada.do(*"me", "enter", sees="Ada: good game")

    # Two more races go by while Ada is in the replay, and she lands in the one after.
    await ada.do("p", sees=f"Replay {seat.code}")
    await tool(ada, "Let someone back in", "Pest")
    await ada.until(lambda: not party.state.removed)
    await seat.kick(pest.player)
    di = await club.player("Di")
    await di.parties.get(link)
    for _ in range(2):
        await club.play(await party.next_match(), bo, di)
    now = await bo.join(await party.next_match())
    await ada.do("q", sees=f"Race {party.code}")
    await ada.sees("Ada: good game", f"/party/{party.code}")
    await ada.until(lambda: ada.app.screen.match.code == now.code)
    with pytest.raises(Refused, match="removed"):
        await pest.join(now.code)

    await ada.do("e", sees="Points")
    await ada.sees("Ada (owner)", "Bo (co-host)", "3 races")
    await party.until(lambda: len(party.state.matches) == 3)
    await ada.do("p")
    await pick(ada, party.state.matches[-1])
    await ada.sees(f"Replay {party.state.matches[-1]}")
    await now.start()
    await ada.sees("space draw")
    await ada.quit()

    old = await skippy("Cy", "replay", f"{seat.link}?t=0.")
    await old.sees(f"Replay {seat.code}", "paused", "n the present")
    await old.do("n", sees="space draw")
    back = await skippy("Ada", "menu")
    await back.sees("My parties")
    await back.do("e")
    await pick(back, "Friday")
    await back.sees("space draw")


async def tool_title(t, title):
    await t.do("@", sees="Set the title")
    t.press(t.find(r"\d(?=  Set the title)"))
    await t.answer(title, sees=f"{title} · Race")


async def test_the_present_is_found_though_news_of_the_party_is_late(skippy, club, monkeypatch):
    bo, di = await club.players("Bo", "Di")
    first = await bo.join(await bo.create(countdown=0))
    party = await bo.parties.follow(first.party)
    await di.parties.get(party.code)
    ada = await skippy("Ada", "join", party.code)
    await ada.sees("Bo owner")
    await first.start()
    await lead(ada, club, first.code)
    await first.end()
    await ada.sees("Results", "p replay")
    known = ada.app.screen.membership.party
    await ada.do("p", sees=f"Replay {first.code}")

    missed = await club.play(await party.next_match(), bo, di)
    await ada.until(lambda: known.state.match == missed)
    monkeypatch.setattr(known, "pushed", lambda push: None)
    now = await bo.join(await party.next_match())
    await ada.do("q", sees=f"Race {party.code}")
    await ada.until(lambda: ada.app.screen.match.code == now.code)


async def test_nobody_holds_up_a_lobby_or_a_finish(skippy, club, clock):
    clock.stop()  # so that the race does not start by itself
    owner, bo, slow = await club.players("Own", "Bo", "Slow")
    first = await owner.join(await owner.create(seed=SEED, countdown=0))
    ada = await skippy("Ada", "join", first.party)
    await ada.sees("Own owner")
    seat = await bo.join(first.code)
    await slow.join(first.code)
    await seat.ready()
    await ada.do("space", sees="Waiting for Own, Slow.")
    await first.leave()
    await ada.sees("You are standing in as host", "Not seated: Own (owner, away)")
    await seat.until(lambda: seat.auto_start_at)
    clock.skip(20)
    planned = seat.auto_start_at
    await ada.do("m", sees="waiting  Ada")
    await ada.do("space")
    await ada.until(lambda: (seat.auto_start_at or 0) >= planned + 20_000)
    await ada.do("s")
    await ada.sees("space draw")
    back = await owner.watch(first.code)
    await seat.until(lambda: seat.host == owner.player)
    await resign(ada)
    await ada.sees("You stopped")
    assert "@ host" not in ada.text
    clock.skip(121)
    ada.app.screen.match.client.now = clock
    await ada.sees("@ ends the race")
    await ada.do("@", sees="End the race for everyone?")
    await ada.do("y", sees="Results")
    await back.until(lambda: back.phase == "finished")


async def test_a_guest_of_a_public_round_is_led_to_nothing_private(skippy, club):
    host, bo = await club.players("Host", "Bo")
    made = await host.request("create", rounds=3, countdown=0, public=True)
    seats = await club.start(made["match"], host, bo)
    await club.lead(seats[0])
    await finish(seats)
    second = await host.join(await host.club.next_round(made["series"]))
    await second.configure(public=False)
    await second.say("just us")
    for command, page in ("watch", "Results"), ("replay", "Replay"):
        t = await skippy("Stranger", command, made["match"])
        await t.sees(page, "? help")
        await t.do("?", sees="On this screen")
        await t.do("escape", sees=page)
        secrets = made["party"], made["series"], second.code, "just us", "the present", "Points"
        assert [each for each in secrets if each in t.text] == []
        await t.quit()
        assert not any(each in t.app.farewell for each in secrets)


async def test_a_long_series_lobby_scrolls_to_its_last_player(skippy, club):
    players = await club.players(*(f"No {number:02}" for number in range(12)))
    made = await players[0].request("create", rounds=2, countdown=0)
    seats = await club.start(made["match"], *players)
    await club.lead(seats[0])
    await finish(seats)
    code = await players[0].club.next_round(made["series"])
    for player in players:
        await player.join(code)
    t = await skippy("Ada", "join", made["series"])
    await t.sees("Round 2 of 2", "Points", "↑↓ shows the rest")
    last = (await players[0].club.series(made["series"])).table[-1].name
    assert "waiting  No 11" not in t.text and f"2  {last}" not in t.text
    await t.do(*["down"] * 20, sees="waiting  No 11")
    await t.sees(f"2  {last}")


async def test_moves_that_missed_the_finish_are_owned_up_to(skippy, club):
    host = await club.player("Bo")
    seat = await host.join(await host.create(seed=SEED, countdown=0))
    async with Proxy(club.servers[0].port) as proxy:
        ada = await skippy("Ada", "join", f"{proxy.url}m/{seat.code}", "--no-autoplay")
        await ada.sees("Players (2)")
        await seat.start()
        await ada.sees("space draw")
        proxy.refusing = True
        proxy.cut()
        await ada.sees("reconnecting…")
        await ada.do("A", "w", "space", sees="2 moves will be sent")
        await seat.end()
        proxy.refusing = False
        await ada.sees("2 moves of yours did not reach the result")
        await ada.quit()


@pytest.mark.parametrize("end", ["", ".", ").", "”,"])
def test_a_moment_ends_before_the_sentence_does(end):
    assert Moment.in_link(f"http://x/m/K7QM3X?player=ab&t=12.5{end}") == Moment("ab", 12500)
    assert Moment.in_link(f"http://x/m/K7QM3X?t=3&player=ab{end}") == Moment("ab", 3000)
