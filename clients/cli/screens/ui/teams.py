"""How teams are shown: by their letters, so that no colour is needed."""

from collections.abc import Sequence

from rich.text import Text

from clients.cli.names import team_letter
from clients.cli.screens.ui.theme import PLAIN, QUIET, TITLE
from clients.cli.screens.ui.words import count
from clients.sdk import TeamRow
from clients.sdk.club_replies import TeamTotal

RULE = (
    "A team gains a point for each rival that one of its players beats, loses one for each who "
    "beats them, and divides the sum by the square root of its size."
)


def name(team: int) -> str:
    return f"Team {team_letter(team)}"


def badge(team: int | None) -> str:
    """What goes before the name of a team's player."""
    return f"[{team_letter(team)}] " if team else ""


def table(teams: Sequence[TeamRow], own: int | None, width: int) -> list[Text]:
    """A line a team, and an empty one after them. Nothing in a race without teams."""
    lines = []
    for row in teams:
        label = f"{'▶' if row.team == own else ' '}{row.place} {name(row.team)}"
        size = count(row.size, "player") if width > 29 else ""
        score = f"{_score(row):>{width - len(label) - len(size) - 2}}"
        style = TITLE if row.team == own else PLAIN
        lines.append(Text.assemble((f"{label}  ", style), (size, QUIET), (score, style)))
    return [*lines, Text()] if lines else []


def line(teams: Sequence[TeamRow | TeamTotal], own: int | None, width: int) -> Text:
    """The teams in one line: as many as fit, and always one's own."""
    entries = {
        row.team: Text(
            f"{'▶' if row.team == own else ' '}{row.place} {name(row.team)} {_score(row)}",
            TITLE if row.team == own else PLAIN,
        )
        for row in teams
    }
    room = (width + 2) // (max(each.cell_len for each in entries.values()) + 2)
    kept = sorted(entries, key=lambda team: team != own)[:room]
    return Text("  ").join(entry for team, entry in entries.items() if team in kept)


def _score(row: TeamRow | TeamTotal) -> str:
    if isinstance(row, TeamTotal):
        return count(row.points, "point")
    return f"{row.score:+.2f}" if row.score else "0.00"
