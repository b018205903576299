"""The host's questions about handicaps: whose goal to change, and to what."""

from functools import partial

from clients.cli.screens.match.page import MatchPage
from clients.cli.screens.ui.dialogs import Ask, LiveChoose
from clients.cli.screens.ui.words import shown
from clients.sdk import Player


async def choose_handicap(page: MatchPage) -> None:
    match = page.match

    def may_change(player: str) -> bool:
        is_own = player == match.client.player
        return "handicap" in (match.may if is_own else match.may_for.get(player, ()))

    def options() -> list[tuple[str, str]]:
        rows = (row for row in page.rows if may_change(row.player))
        return [(f"{shown(row.name, 30)}, to {row.goal}", row.player) for row in rows]

    async def chosen(player: str) -> None:
        if row := next((row for row in page.rows if row.player == player), None):
            question = f"{shown(row.name, 20)}'s goal in cards, or nothing for the race's"
            await page.ask(
                Ask(question, str(row.goal), may_be_empty=True), partial(_set, page, row)
            )

    await page.ask(LiveChoose("Whose goal?", options), chosen)


def _set(page: MatchPage, row: Player, typed: str) -> None:
    try:
        goal = int(typed) if typed.strip() else None
    except ValueError:
        page.tell("A goal is a number of cards, such as 40.", bad=True)
    else:
        page.request(page.match.handicap(row.player, goal))
