from tests.clients.cli.screens.test_club import resign
from tests.clients.cli.screens.test_party import pick


async def enter(skippy, organiser, cup):
    """Ada's terminal, once she has entered by the tournament's link."""
    ada = await skippy("Ada", "join", str(organiser.link(cup.code, "tournament")))
    await ada.sees("Press e to enter")
    await ada.do("e", sees="Ada (you)")
    return ada


async def cup_of(organiser, title, entrants):
    cup = await organiser.tournaments.create(title, heat_size=2, countdown=0, pause=600)
    for entrant in entrants:
        await entrant.tournaments.enter(cup.code)
    return cup


async def test_a_tournament_is_entered_played_and_looked_back_on(skippy, club):
    bo, cy = await club.players("Bo", "Cy")
    cup = await cup_of(bo, "Cup [red]night", [bo])
    ada = await enter(skippy, bo, cup)
    await ada.sees("Cup [red]night", "104 cards home, within 20:00")
    cys = await cy.tournaments.enter(cup.code)
    await ada.sees("3 entrants")
    assert await cy.parties.recent() == []
    await ada.quit()

    # The menu has the way back. Bo, as the first seed, has a bye.
    ada = await skippy("Ada", "menu")
    await ada.sees("My parties")
    await ada.do("e")
    await pick(ada, "Cup")
    await ada.sees("You are in")
    await cup.start()
    await ada.sees("Waiting for Cy", "q bracket")
    assert "Invite" not in ada.text and "locked" not in ada.text
    await ada.sees("play on")
    await ada.do("q", sees="Semi-finals: byes")
    await ada.do("r", sees="Waiting for Cy")

    async def both_resign(client, tournament):
        """Nobody brings a card home, so the better seed goes through."""
        await tournament.until(lambda: tournament.latest.match)
        seat = await client.join(tournament.latest.match)
        await seat.until(lambda: seat.phase == "racing")
        await resign(ada)
        await seat.resign()

    await cup.pause()
    await both_resign(cy, cys)
    await ada.sees("The next round waits for the organiser", "p replay")
    await cup.pause(False)
    await ada.sees("You are through!", "Your next heat starts within")
    assert "rematch" not in ada.text
    await ada.do("r", sees="Waiting for Bo")
    await both_resign(bo, cup)
    await ada.sees("You are out.", "Bo is the champion.")
    await ada.do("q", sees="Bo is the champion")
    await ada.sees("You came 2nd", "Final places")
    await ada.do("enter", sees="Replay")

    # The final is to be raced again, and the organiser calls it all off instead.
    await cup.refresh()
    await cup.rerace(cup.state.rounds[-1][0].match)
    await ada.sees("Waiting for Bo")
    await cup.refresh()
    await cup.rerace(cup.state.rounds[-1][0].match)
    await ada.sees("This heat was set aside.  The organiser had", "Your next heat")
    await ada.do("r", sees="Waiting for Bo")
    await cup.cancel()
    await ada.sees("This heat was called off.  The organiser called the tournament off.")
    await ada.do("q", sees="Final: called off")
    await ada.quit()

    # With four, the round has another heat. Neither key nor click opens it until she has raced.
    di = await club.player("Di")
    cup = await cup_of(bo, "Plate", [bo, cy, di])
    ada = await enter(skippy, bo, cup)
    await cup.start()
    await ada.sees("Waiting for Bo")
    await ada.do("q", sees="open the heat")
    ada.click_on("Di  ")
    await ada.sees("6 of 6")
    assert "open the heat" not in ada.text
    ada.press("enter", "up")
    await ada.sees("5 of 6")
    ada.click_on("Ada (you)")
    await ada.sees("Waiting for Bo")
    await cup.until(lambda: cup.latest.match)
    await bo.join(cup.latest.match)
    await ada.sees("Waiting for the other heats")
    for rival in cy, di:
        await rival.join((await rival.tournaments.get(cup.code)).match)
    await resign(ada)
    await ada.sees("Watching the leader")
    await ada.do("q", sees="Semi-final 1: live")
    ada.click_on("Di  ")
    await ada.sees("Watching the leader", "Cy")

    # Having raced, she is called to a heat of another tournament that she has entered.
    await ada.quit()
    other = await cup_of(bo, "Bowl", [cy])
    ada = await enter(skippy, bo, other)
    await ada.quit()
    await cup.cancel()
    ada = await skippy("Ada", "join", str(bo.link(cup.code, "tournament")))
    await ada.sees("The tournament was called off.")
    await other.start()
    await ada.sees("Final of Bowl", "Waiting for Cy")


async def test_a_player_who_is_alone_in_a_heat_is_told_why(skippy, club):
    bo = await club.player("Bo")
    cup = await cup_of(bo, "Cup", [bo])
    ada = await enter(skippy, bo, cup)
    await cup.start()
    await ada.sees("Waiting for Bo")
    club.clock.skip(600)
    await ada.sees("Nobody else has come.")
