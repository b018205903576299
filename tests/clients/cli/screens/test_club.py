import re

import pytest

from clients.cli.profile.identity import data_folder, load_identity, token_for
from clients.cli.screens.ui import listing
from engine.race.settings import DAY
from tests.support.club import finish, secret_line
from tests.support.terminal import keys_for


async def as_player(club, profile):
    """The SDK client of a terminal's profile."""
    token = token_for(club.servers[0].url, profile)
    return await club.player(load_identity(profile).name, token=token)


async def resign(t):
    await t.sees("space draw")
    await t.do("r", sees="Resign?")
    t.press("y")


async def lead(t, club, code):
    await t.sees("space draw")
    _, line = await secret_line(club.servers[0], code, home=2)
    seat = t.app.screen.match
    t.press(*keys_for(*line))
    await t.until(lambda: seat.you.home >= 2)


async def test_the_daily_deal_is_played_resumed_and_shared(skippy, club, clock):
    clock.stop()
    await club.daily(await club.player("Bo"), seconds=200)
    first = await skippy("Ada", "race", "--daily", "--no-autoplay")
    await first.sees("Get ready")
    clock.skip(5)
    await first.sees("space draw")
    await first.do("space", sees="1 move")
    await first.quit()

    t = await skippy("Ada", "race", "--daily")
    await t.sees("1 move")
    await resign(t)
    await t.sees("Results: Daily deal", "2nd of 2 on the day's board", "The rest of the review")
    assert not re.search("Seed|replay|rematch", t.text)
    assert not any(map(t.app.screen.offers, ("rematch", "next_round", "present")))
    await t.do("q", sees="Another attempt won't count")
    await t.sees("1  Bo", "3:20.0", "2  Ada (you)", "Equal results")
    assert re.search(r"2  Ada \(you\) +- +1 ", t.text)
    await t.do("i", sees="Copied")
    board = await (await as_player(club, "Ada")).club.daily()
    assert t.app.clipboard.splitlines() == [board.share, *board.picture]

    later = await skippy("Ada", "race", "--daily")
    await later.sees("Another attempt won't count")


async def test_a_past_day_is_replayed_played_and_raced_from_the_archive(skippy, club, clock):
    day = (await club.daily(await club.player("Bo"), seconds=200)).origin["ref"]
    clock.skip(DAY)
    t = await skippy("Ada", "menu")
    await t.sees("Daily deal")
    await t.do("d", sees="Nobody is on this board yet")
    await t.do("a", sees=day)
    await t.do("enter", sees=f"Daily deal {day}")
    await t.do("enter", sees="Bo  base")
    await t.do("q", sees=f"Daily deal {day}")
    await t.do("p", sees="t hint")
    await t.do("q", sees=f"Daily deal {day}")
    await t.do("space", sees="Bo ghost")

    by_flag = await skippy("Cy", "race", "--day", day)
    await by_flag.sees("Bo ghost")


async def test_a_series_runs_from_one_link_and_takes_a_latecomer(skippy, club):
    ada = await skippy("Ada", "race", "--series", 2, "--countdown", 0)
    await ada.sees("Round 1 of 2")
    link = ada.find(r"http://\S+/party/\w+")
    client = await club.player("Bo")
    bo = await client.join(await client.club.next_round(link))
    await ada.sees("Players (2)")
    ada.press("s")
    await ada.sees("space draw")
    await lead(ada, club, bo.code)
    await resign(ada)
    await finish([bo])
    await ada.sees("Results: Round 1 of 2", "Points", "r next round")
    await ada.finds(r"1  Ada +2 +1st.*\n.*2  Bo +1 +2nd")

    cy = await skippy("Cy", "join", link.rpartition("/")[2])
    await cy.sees("Results: Round 1 of 2", "Points", "r next round")
    await cy.do("r", sees="Round 2 of 2")
    await ada.sees("Round 2 of 2", "Players (2)", "Points", link)
    ada.press("s")
    await resign(cy)
    await resign(ada)
    await cy.sees("Ada wins the series.")
    await cy.finds(r"Bo +1 +2nd +–")

    after = await skippy("Di", "join", link)
    await after.sees("Ada wins the series.")
    await after.do("p", sees="Replay which round?")
    await after.do("1", sees=f"Replay {bo.code}")
    await after.do("g", sees="Challenge for later")
    assert f"/c/{bo.code}" in after.text


@pytest.mark.parametrize("ranked", [True, False])
async def test_only_a_ranked_race_shows_changes_of_rating(skippy, club, ranked):
    ada = await skippy("Ada", "race", "--goal", "26", "--countdown", "0", *["--ranked"] * ranked)
    await ada.sees("Players (1)")
    assert ada.find(f"Kind +{'ranked' if ranked else 'friendly'}")
    bo, cy = await club.players("Bo", "Cy")
    code = (await bo.request("party", party=ada.find(r"(?<=party/)\w{6}")))["match"]
    seats = [await bo.join(code), await cy.join(code)]
    await ada.sees("Players (3)")
    ada.press("s")
    await seats[0].until(lambda: seats[0].dealt)
    await resign(ada)
    await club.play_ranked(seats)
    await ada.sees("Results", "Not rated: that takes 10 moves" if ranked else "Seed")
    assert ("Rating" in ada.text) == ranked
    if ranked:
        won, lost, _ = (await bo.club.result(code)).players
        assert ada.find(rf"Bo .* {won.rating}\? +\+{won.change}")
        assert ada.find(rf"Cy .* {lost.rating}\? +{lost.change}")


async def test_two_who_want_a_quick_race_meet(skippy, clock):
    clock.stop()
    ada = await skippy("Ada", "race", "--quick")
    await ada.sees("Quick race", "Looking for a rival")
    assert "bot" not in ada.text
    bo = await skippy("Bo", "menu")
    await bo.sees("Quick race")
    bo.press("f")
    for t in ada, bo:
        await t.sees("Get ready", "Ada  ·  Bo")


async def test_a_quick_race_offers_a_bot_after_a_wait(skippy, clock, monkeypatch):
    clock.stop()
    monkeypatch.setattr("race_server.parties.quick.OFFER_BOT_AFTER", 0)
    ada = await skippy("Ada", "race", "--quick")
    await ada.sees("press b to race a bot")
    await ada.do("b", sees="Get ready")
    await ada.sees("Tortoise")


async def test_the_leaderboard_leads_to_profiles_histories_and_replays(skippy, club, monkeypatch):
    monkeypatch.setattr(listing, "BATCH", 2)
    ada, (bo, cy) = await as_player(club, "Ada"), await club.players("Bo", "Cy")
    private = await club.race(bo, cy)
    codes = [await club.ranked_race(ada, bo) for _ in range(3)]
    await club.settle(cy, await club.player("Di"))
    t = await skippy("Ada", "menu")
    await t.sees("Leaderboard")
    await t.do("l", sees="Rated races")
    assert "Ada" not in t.text and t.find(r"1 +Cy")
    await t.do("enter", sees="1st on the leaderboard")
    await t.do("q", sees="Rated races")
    await t.do("q", sees="My profile")
    await t.do("m", sees="Won        3 of 3 races")
    assert t.find(r"Bo +3 +0") and "█" in t.text and "(provisional)" in t.text
    await t.do("h", sees="Matches of Ada")
    await t.do("down", sees="2 of 3")
    await t.until(lambda: t.text.count("1/2") == 3)
    await t.do("down", "enter", sees=f"Replay {codes[0]}")
    await t.do("q", sees="3 of 3")
    await t.do("q", sees="Head to head")

    await t.do("enter", sees="Won        1 of 4 races")
    assert "change name" not in t.text
    await t.do("h", sees="Matches of Bo")
    await t.do("down", sees="2 of 4")
    await t.until(lambda: t.text.count("/2") == 4)
    await t.do("down", "down", "enter", sees="private")
    assert private not in t.text


async def test_a_name_is_changed_and_carried_to_another_device(skippy, club):
    ada = await as_player(club, "Ada")
    await club.race(ada, await club.player("Bo"))
    here = await skippy("Ada", "menu")
    await here.sees("My profile")
    await here.do("m", sees="1 of 1 race")
    here.press("n")
    await here.answer("Countess", sees="Countess#")
    assert (await ada.club.profile()).name == "Countess"
    await here.do("l", sees="Link a device")
    await here.do("1", sees="It works once")
    code = here.find(r"\w{4}-\w{4}")

    there = await skippy("laptop", "menu")
    await there.sees("My profile")
    await there.do("m", sees="0 of 0 races")
    for typed, answer in ("AAAA-AAAA", "code"), (code, "you are now Countess"):
        await there.do("l", sees="Link a device")
        there.press("2")
        await there.answer(typed, sees="enter go on")
        assert answer in there.text
        await there.do("enter", sees="link a device")
    await there.sees("Countess#", "1 of 1 race")
    assert load_identity("laptop").name == "Countess"


async def test_an_old_profile_is_asked_about_its_token_and_makes_a_recovery_key(skippy, club):
    profiles = data_folder() / "profiles"
    profiles.mkdir(parents=True, exist_ok=True)
    (profiles / "ada.json").write_text('{"name": "Ada", "token": "old"}')
    ada = await skippy("Ada", "menu")
    await ada.sees("My profile")
    await ada.do("m", sees="y yes")
    await ada.do("y", sees="link a device")
    assert token_for(club.servers[0].url, "Ada") == "old"
    await ada.do("l", sees="Link a device")
    await ada.do("4", sees="somewhere safe")
    phone = await club.player("Phone")
    await phone.club.link_device(ada.find(r"(?:\w{4}-){5}\w{4}"), "My phone")
    await ada.do("enter", sees="link a device")
    await ada.do("l", sees="Link a device")
    await ada.do("3", sees="My phone")
    await ada.do("2", sees="y yes")
    await ada.do("y", sees="Unlinked")
    assert phone.name == "Phone"
