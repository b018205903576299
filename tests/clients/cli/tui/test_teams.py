from tests.clients.cli.tui.test_club import resign
from tests.clients.cli.tui.test_party import pick


async def test_teams_are_chosen_and_shown_first(skippy, club):
    ada = await skippy("Ada", "race", "--countdown", 0, "--teams", 2, "--series", 2, "--goal", 26)
    await ada.sees("[A] Ada", "square root")
    (bo,) = await club.players("Bo")
    party = await bo.parties.follow(ada.find(r"http://\S+/party/\w+"))
    seat = await bo.join(party.state.match)
    await ada.do("a")
    await pick(ada, "Team B")
    await ada.sees("[B] Ada", "[B] Bo", "no team can win")
    await ada.do("a")
    await pick(ada, "Balance")
    await ada.sees("[A] Ada")
    await ada.do("b")
    await pick(ada, "Expert")
    await ada.sees("[A] Cheetah")
    await ada.do("a")
    await pick(ada, "Move a player", "[A] Cheetah", "Team B")
    await ada.sees("[B] Cheetah")
    await ada.do("s", sees="▶1 Team A 0.00")
    await seat.resign()
    await resign(ada)
    await ada.sees("Team B wins.", "+0.71", "Series")
    await seat.until(lambda: seat.phase == "finished")
    assert [(row.team, row.won) for row in seat.teams] == [(2, True), (1, False)]
