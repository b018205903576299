"""The lobby's questions about teams: one's own, and for the host anyone's, or a balance."""

from functools import partial

from clients.cli.screens.match.page import MatchPage
from clients.cli.screens.ui import teams
from clients.cli.screens.ui.dialogs import LiveChoose
from clients.cli.screens.ui.words import count, shown


async def choose_team(page: MatchPage) -> None:
    match = page.match

    def options() -> list[tuple[str, int | str]]:
        offered: list[tuple[str, int | str]] = [*_teams(page)] if "team" in match.may else []
        if "balance_teams" in match.may:
            offered += [("Balance by pace", "balance"), ("Move a player", "move")]
        return offered

    async def chosen(answer: int | str) -> None:
        if isinstance(answer, int):
            page.request(match.choose_team(answer))
        elif answer == "balance":
            page.request(match.balance_teams())
        else:
            await page.ask(LiveChoose("Move whom?", partial(_players, page)), partial(_move, page))

    await page.ask(LiveChoose("Teams", options), chosen)


async def _move(page: MatchPage, player: str) -> None:
    question = LiveChoose("To which team?", partial(_teams, page))
    await page.ask(question, lambda team: page.request(page.match.choose_team(team, player)))


def _players(page: MatchPage) -> list[tuple[str, str]]:
    return [(teams.badge(row.team) + shown(row.name, 30), row.player) for row in page.rows]


def _teams(page: MatchPage) -> list[tuple[str, int]]:
    sizes = {row.team: row.size for row in page.match.teams}
    numbers = range(1, (page.match.settings.teams or 0) + 1)
    return [(f"{teams.name(x)}, {count(sizes.get(x, 0), 'player')}", x) for x in numbers]
