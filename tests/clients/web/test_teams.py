"""A race in teams, from the lobby to the series' table and the replay."""

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_teams_are_chosen_balanced_and_shown_first(visit, program):
    sid = await program()
    code = await sid.create(rounds=2, countdown=0, goal=26, bots=[1, 5])
    ada, bea = await visit("Ada"), await visit("Bea", device=PHONE)
    host = await sid.join(code)
    for visitor in (ada, bea):
        await visitor.go(f"party/{host.party}")
        await expect(visitor.button("I'm ready")).to_be_visible()
    await expect(bea.page).to_have_title(f"Lobby {host.party} · Skippy Race")
    await host.hand_over(next(x.player for x in (await sid.look(code)).players if x.name == "Ada"))
    await ada.page.get_by_role("combobox", name="Teams").select_option(label="2 teams")
    await ada.press("Balance by pace")
    team_a = bea.page.get_by_role("group", name="Team A")
    await expect(team_a).to_contain_text("Snail")
    await expect(team_a).to_contain_text("Cheetah")
    await bea.press("Join Team B")
    await expect(team_a).not_to_contain_text("Bea")
    await bea.press("Join Team A")
    await ada.page.get_by_label("The team of Sid").select_option(label="Team A")
    for name in "Sid", "Bea":
        await expect(team_a).to_contain_text(name)
    await ada.passes_axe()

    cy = await visit("Cy")
    await cy.go(f"party/{host.party}")
    await cy.press("Join Team A")
    await expect(team_a).to_contain_text("Cy")
    await cy.press("Watch instead")
    await expect(team_a).not_to_contain_text("Cy")
    await ada.press("Start now")
    await expect(bea.page.locator(".rival.team.you")).to_contain_text("Team A")
    await bea.dealt()
    await cy.go(f"party/{host.party}")
    await cy.sees("A sprint: the first to bring 26")
    await cy.press("Join late")
    await cy.resign()
    await host.resign()
    await ada.resign()
    await ada.press("Watch the others")
    await expect(ada.page.get_by_role("group", name="Teams")).to_contain_text("Team B")
    await bea.resign()
    await bea.sees("Your team wins!")
    await ada.sees("Team A wins")
    await cy.sees("Team A wins")
    await expect(cy.page.locator(".team-tag", has_text="yours").first).to_contain_text("Team A")
    await cy.sees("That did not count for your team.")
    await expect(ada.page.get_by_role("group", name="The teams' points")).to_contain_text("1st")
    await ada.passes_axe()
    await ada.page.get_by_role("link", name="Replay", exact=True).click()
    await ada.sees("Teams at the finish")
