"""The club's replies, for people to read."""

import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

import typer

from clients.cli.commands.common.output import one_line
from clients.cli.commands.common.tables import Columns, minutes, print_table, result, timed
from clients.cli.names import distinct_names
from engine.game import CARDS_IN_GAME

if TYPE_CHECKING:
    from clients.sdk import club_replies as replies

BoardRow = TypeVar("BoardRow", "replies.AttemptRow", "replies.LeaderboardRow")

_DAILY_COLUMNS: Columns = {
    "#": "right",
    "Player": "left",
    "Result": "left",
    "Home": "right",
    "Time to it": "right",
    "Moves": "right",
    "Streak": "right",
}
_HISTORY_COLUMNS: Columns = {
    "When": "left",
    "Kind": "left",
    "Place": "right",
    "Result": "left",
    "Moves": "right",
    "Rating": "right",
    "Against": "left",
    "Replay": "left",
}


def daily(board: "replies.Daily") -> None:
    typer.echo(f"The daily deal of {board.day}: {board.total:,} on the board.")
    rows, names = _with_own_row(board.rows, board.you)
    if rows:
        print_table(
            {**_DAILY_COLUMNS, "Replay": "left"} if board.open else _DAILY_COLUMNS,
            (
                (row.place, names[row.player], result(row), row.home)
                + (
                    f"{minutes(row.reached + row.penalty)}.{row.reached % 1000:03}"
                    if row.reached + row.penalty
                    else "-",
                    row.moves,
                    row.streak,
                )
                + ((row.match,) if board.open else ())
                for row in rows
            ),
        )
        typer.echo(f"\n{textwrap.fill(one_line(board.order.text), 79)}")
        typer.echo(textwrap.fill(one_line(board.trust.text), 79))
    if board.attempt:
        typer.echo(one_line(f"Your first attempt is still running: skippy join {board.attempt}"))
    elif board.share:
        typer.echo("\n".join(["", *map(one_line, [board.share, *board.picture])]))
    elif board.day == board.today and not board.played:
        typer.echo("\nYour first attempt counts: skippy race --daily")


def archive(days: "replies.Archive") -> None:
    if not days.days:
        _say_empty(days.total, "Nobody has played a daily deal here before today.")
        return
    print_table(
        {"Day": "left", "Players": "right", "Best": "left", "Result": "left"},
        (
            (day.day, day.total, *((day.best.name, result(day.best)) if day.best else ("", "")))
            for day in days.days
        ),
    )


def leaderboard(board: "replies.Leaderboard") -> None:
    if not board.rows:
        _say_empty(board.total, "Nobody is listed yet: that takes about 20 ranked races.")
        return
    rows, names = _with_own_row(board.rows, board.you)
    print_table(
        {"#": "right", "Player": "left", "Rating": "left", "Rated races": "right"},
        ((row.place, names[row.player], row.rating, row.races) for row in rows),
    )
    typer.echo(f"\n{board.total:,} players have a settled rating.")


def history(past: "replies.History") -> None:
    if not past.matches:
        _say_empty(past.total, "No finished matches yet.")
        return
    print_table(
        _HISTORY_COLUMNS,
        (
            (
                datetime.fromtimestamp(match.at / 1000).strftime("%Y-%m-%d %H:%M"),
                "practice" if match.practice else match.kind,
                f"{match.place}/{match.total}",
                (f"{match.home} home" if match.time is None else timed(match.time, match.penalty))
                + _meaning(match)
                + " too fast" * match.too_fast
                + " with help" * match.helped,
                match.moves,
                "" if match.change is None else f"{match.change:+}",
                ", ".join(match.against),
                match.match or "",
            )
            for match in past.matches
        ),
    )
    typer.echo(f"\n{len(past.matches)} of {past.total:,}. To see one again: skippy replay CODE")


def _meaning(match: "replies.PastMatch") -> str:
    """What the place and the figure leave unsaid, such as a win or a removal."""
    plain = "result_finished", "result_resigned", "result_timed_out"
    if match.result is None or match.result.key in plain:
        return ""
    return f", {match.result.text[0].lower()}{match.result.text[1:]}"


def profile(player: "replies.Profile") -> None:
    typer.echo(one_line(f"{player.name} ({player.player})"))
    typer.echo(f"Won {player.wins:,} of {player.races:,} races. Daily streak: {player.streak}.")
    if player.rating is not None:
        note = " (provisional)" if player.provisional else ""
        place = f", place {player.place:,} on the leaderboard" if player.place else ""
        typer.echo(f"Rated {player.rating}{note}{place}.")
    for best in player.best:
        game = "whole game" if best.goal == CARDS_IN_GAME else f"sprint to {best.goal}"
        typer.echo(f"Best {game}: {minutes(best.time)} in {best.moves} moves.")
    if player.rivals:
        names = distinct_names(player.rivals)
        print_table(
            {"Against": "left", "Won": "right", "Lost": "right"},
            ((names[rival.player], rival.wins, rival.losses) for rival in player.rivals),
        )


def _with_own_row(
    rows: Sequence[BoardRow], own: BoardRow | None
) -> tuple[list[BoardRow], dict[str, str]]:
    shown = list(rows)
    if own is not None and own not in shown:
        shown.append(own)
    shown.sort(key=lambda row: row.place)
    names = distinct_names(shown)
    if own:
        names[own.player] += " (you)"
    return shown, names


def _say_empty(total: int, with_none_at_all: str) -> None:
    typer.echo(f"That page is past the end: there are {total:,}." if total else with_none_at_all)
