from tests.clients.cli.screens.test_club import resign
from tests.clients.cli.screens.test_party import pick


async def test_teams_are_chosen_and_shown_first(skippy, club, clock):
    clock.stop()  # so that the bot makes no move while people race
    ada = await skippy("Ada", "race", "--countdown", 0, "--teams", 2, "--series", 2, "--goal", 26)
    await ada.sees("[A] Ada", "square root", "· sprint to 26")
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
    await ada.sees("Team B wins the round.", "+0.71", "Series", "[B] Cheetah", "[B] Bo", "[A] Ada")
    assert "shows the rest" not in ada.text
    await seat.until(lambda: seat.phase == "finished")
    assert [(row.team, row.won) for row in seat.teams] == [(2, True), (1, False)]

    # Cy comes after the start, and the bot wins it for their team.
    seat = await bo.join(await party.next_match())
    await seat.choose_team(1)
    await ada.sees("Round 2 of 2", "[A] Bo")
    await ada.do("s", sees="0 moves")
    cy = await skippy("Cy", "join", str(seat.link))
    await cy.sees("0 moves")
    await resign(cy)
    await seat.resign()
    await resign(ada)
    await cy.sees("Team B wins the series.", "Joined late", "[B] Cy", "w why")
    await cy.do("w", sees="played out")
    await ada.sees("Team B wins the series.")
    await ada.do("r", sees="Round 1 of 2")
    await ada.do("e", sees="A series of 2 rounds")
    await ada.do("l", sees="Team B wins the series.")
