from tests.clients.cli.screens.test_club import lead, resign
from tests.clients.cli.screens.test_party import pick
from tests.support.club import finish


async def test_a_deal_is_posted_played_and_replayed(skippy, club):
    ada = await skippy("Ada", "race")
    await ada.sees("you, owner", "/party/")
    link = ada.find(r"http://\S+/party/\w+")
    bo = await club.player("Bo [b]")
    party = await bo.parties.follow(link)
    await ada.sees("Not seated: Bo")
    await ada.do("d", sees="A host can post a deal")
    await ada.do("n", sees="Play by")
    await ada.do("3", sees="sprint to 26")
    await pick(ada, "sprint to 26", "fewest moves", "None")
    await ada.sees("sprint to 26, 20 minutes, fewest moves", "Ada, Bo [b]")

    await party.until(lambda: party.state.deals)
    seat = await bo.join(await party.play_deal(party.state.deals[0].deal))
    await seat.start()
    club.clock.skip(5)
    await seat.until(lambda: seat.dealt)
    await finish([seat])
    await ada.sees("1  Bo [b]")
    assert "p replay" not in ada.text

    await ada.do("space", sees="You have one attempt")
    club.clock.stop()  # so that the countdown lasts until it is seen
    await ada.do("y")
    await party.until(lambda: party.state.deals[0].waiting_for[0].match)
    code = party.state.deals[0].waiting_for[0].match
    await ada.until(lambda: getattr(ada.app.screen, "STAGE", "") == "countdown")
    club.clock.skip(5)
    await lead(ada, club, code)
    assert not ada.app.screen.offers("host")
    await resign(ada)
    await ada.sees("Ada wins the deal", "Everyone has played.", "Points")
    await ada.do("p", sees="Replay whose attempt?")
    await ada.do("1", sees="Replay")
    assert ada.app.screen.offers("race")
    await ada.do("q", sees="Ada wins the deal")
    await ada.do("q", sees="you, owner")


async def test_the_partys_page_has_its_news_and_its_members_daily(skippy, club):
    ada = await skippy("Ada", "race")
    await ada.sees("you, owner", "/party/")
    link = ada.find(r"http://\S+/party/\w+")
    bo, outsider = await club.players("Bo", "Outsider")
    await bo.parties.follow(link)
    for player in bo, outsider:
        await club.daily(player)
    await ada.sees("Not seated: Bo")
    await ada.do("e", sees="n news")
    await ada.do("n", sees="Nothing has happened.")
    await ada.sees("1  Bo", "You have yet to play it")
    assert "Outsider" not in ada.text
    await ada.do("s", sees="Hosts")


async def test_a_seat_in_the_last_race_does_not_put_someone_here(skippy, club):
    bo, cy = await club.players("Bo", "Cy")
    host = await bo.join(await bo.create(countdown=0))
    seats = [host, await cy.join(host.code)]
    await host.start()
    await host.until(lambda: host.dealt)
    await finish(seats)
    await bo.parties.follow(host.party)
    ada = await skippy("Ada", "join", f"{club.servers[0].url.rstrip('/')}/party/{host.party}")
    await ada.sees("e evening")
    await ada.do("e", sees="Hosts")
    await cy.__aexit__()
    await ada.until(lambda: "Cy" not in ada.find(r"Here .*"))
    assert "Bo" in ada.find(r"Here .*")
