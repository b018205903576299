"""The tables of a finished race and of a series or an evening."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from clients.cli.names import kind_note
from clients.cli.screens.ui import teams
from clients.cli.screens.ui.standings import cards_home, labelled, result
from clients.cli.screens.ui.theme import GOOD, PLAIN, QUIET, STRONG, TITLE
from clients.cli.screens.ui.words import against_par, clock, column, fact, ordinal, rating, shown
from clients.sdk import Player
from clients.sdk.club_replies import Daily, RatingChange, SeriesRow, TeamTotal
from race_server.protocol.seasons import SeasonRow

_POINTS_WIDTH = 8


def race_table(
    rows: Sequence[Player],
    own: str,
    par: int | None,
    ratings: Mapping[str, RatingChange],
    title: str,
    goal: int,
) -> list[Text]:
    """`par` is for the race's `goal`. A result includes its penalty."""
    finishers = (row for row in rows if row.time is not None and row.goal == goal)
    to_par = {row.player: against_par(row.moves, par) for row in finishers if par}
    penalties = {row.player: f"+{clock(row.penalty)}" for row in rows if row.penalty}
    homes = cards_home(rows)
    changes = {row.player: _change(ratings[row.player]) for row in rows if row.player in ratings}
    # A friendly race has no ratings, but still marks a result that is too fast or had help.
    rated = any(each.rating is not None for each in ratings.values())
    changes |= {row.player: "had help" for row in rows if row.helped}
    columns = [("Penalty", penalties), ("Rating" * rated, changes), ("To par", to_par)]
    # Eighty columns have room for two.
    columns = [(name, cells) for name, cells in columns if any(cells.values())][:2][::-1]
    home_width = 2 + max(map(len, homes.values()), default=4)
    name_width = 32 - home_width
    heading = f"{title:<{name_width + 6}}{'Result':>9}{'Home':>{home_width}}{'Moves':>7}"
    lines = [Text(heading + "".join(f"{name:>12}" for name, _ in columns), QUIET)]
    for row in rows:
        line = f"{row.place:>4}  {labelled(row, name_width)}{result(row):>9}"
        line += f"{homes[row.player]:>{home_width}}{row.moves:>7}"
        line += "".join(f"{cells.get(row.player, ''):>12}" for _, cells in columns)
        lines.append(Text(line, TITLE if row.player == own else PLAIN))
    if any("?" in change for change in changes.values()):
        lines.append(Text("? marks a provisional rating".rjust(lines[0].cell_len), QUIET))
    return lines


def _change(change: RatingChange) -> str:
    if change.rating is None:
        return "too fast" * change.too_fast
    return f"{rating(change.rating, change.provisional)} {change.change or 0:+4}"


def _place(place: int | None) -> str:
    return ordinal(place) if place else "–"


def series_table(rows: Sequence[SeriesRow], own: str, width: int, title: str) -> list[Text]:
    """Points, and the places in as many of the latest rounds as fit."""
    name_width, rounds = _layout(rows, width)
    heading = f"{title:<{name_width + 6}}{'Points':>{_POINTS_WIDTH}}"
    lines = [Text(heading + "".join(f"{f'R{index + 1}':>5}" for index in rounds), QUIET)]
    return lines + [_total(x, labelled(x, name_width), rounds, x.player == own) for x in rows]


def team_totals(rows: Sequence[TeamTotal], own: int | None, width: int) -> list[Text]:
    """The teams' lines, which go between the heading of a `series_table` and its players."""
    name_width, rounds = _layout(rows, width)
    return [_total(x, teams.name(x.team).ljust(name_width), rounds, x.team == own) for x in rows]


def _layout(rows: Sequence[SeriesRow | TeamTotal], width: int) -> tuple[int, range]:
    """The width of a name, and the rounds that fit beside it."""
    name_width = min(26, width - 6 - _POINTS_WIDTH)
    played = len(rows[0].places) if rows else 0
    fitting = (width - 6 - name_width - _POINTS_WIDTH) // 5
    return name_width, range(max(0, played - fitting), played)


def _total(row: SeriesRow | TeamTotal, label: str, rounds: range, own: bool) -> Text:
    places = "".join(f"{_place(row.places[index]):>5}" for index in rounds)
    line = f"{row.place:>4}  {label}{row.points:>{_POINTS_WIDTH}}{places}"
    return Text(line, TITLE if own else PLAIN)


def season_table(rows: Sequence[SeasonRow], own: str, title: str) -> list[Text]:
    lines = [Text(f"{title:<32}{'Points':>8}{'Wins':>7}{'Left out':>10}", QUIET)]
    for row in rows:
        line = f"{row.place:>4}  {column(row.name, 26, kind_note(row))}{row.points:>8}{row.wins:>7}"
        lines.append(Text(f"{line}{row.dropped or '':>10}", TITLE if row.player == own else PLAIN))
    return lines


def text_to_share(board: Daily) -> str:
    return "\n".join([board.share, *board.picture]) if board.share else ""


def own_daily_result(board: Daily) -> list[Text]:
    """The attempt that counts, and the text to share about it."""
    if board.attempt:
        return [Text("Your first attempt is still running, and it counts.", GOOD)]
    if not board.you:
        return []
    place = f"{ordinal(board.you.place)} of {board.total}"
    # The picture's rows stand side by side, to leave room for the board.
    share = map(shown, (board.share or "", "  ".join(board.picture)))
    return [
        Text(f"Your first attempt is {place} on the day's board.", GOOD),
        *(Text(line, STRONG) for line in share),
    ]


def early_review(review: Mapping[str, Any]) -> list[Text]:
    """What a daily attempt's own player is told while its deal is closed."""
    (own,) = review["players"]
    coaching = own["coaching"]
    lines = [fact("Score", f"{own['score']} of 100")] if own["score"] is not None else []
    lines += (fact(clock(x["at"]), shown(x["says"][0]["text"])) for x in coaching["costly"])
    return [*lines, *(Text(shown(each["text"]), QUIET) for each in coaching["says"])]
