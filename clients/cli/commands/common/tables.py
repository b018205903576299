"""Tables for people to read."""

import textwrap
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

import typer

from clients.cli.commands.common.output import one_line

if TYPE_CHECKING:
    from clients.sdk.club_replies import AttemptRow
    from engine.outcome import Outcome
    from engine.race import Standing
    from race_server.protocol.state import Outcome as SentOutcome

Columns = Mapping[str, Literal["left", "right"]]


def minutes(milliseconds: int) -> str:
    """`3:07`."""
    return "{}:{:02}".format(*divmod(milliseconds // 1000, 60))


def result(standing: "Standing | AttemptRow") -> str:
    ended = getattr(standing, "ended", None) or standing.status
    return (
        ended.replace("_", " ") if standing.time is None else timed(standing.time, standing.penalty)
    )


def timed(time: int, penalty: int) -> str:
    """`3:07`, or with a penalty `3:07 + 0:40`."""
    return minutes(time) + f" + {minutes(penalty)}" * bool(penalty)


def utc(at: int | None) -> str:
    """`2026-12-25 19:04`, or nothing for None."""
    return "" if at is None else f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M}"


def print_outcome(outcome: "Outcome | SentOutcome") -> None:
    sentences = [f"{outcome.headline.text}.", *(reason.text for reason in outcome.reasons)]
    typer.echo("\n" + textwrap.fill(one_line(" ".join(sentences)), 79))


def print_table(
    columns: Columns, rows: Iterable[Iterable[object]], *, for_copying: bool = False
) -> None:
    """`for_copying` keeps the first column whole, and in a pipe each row on one line."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, side in columns.items():
        is_whole = for_copying and not table.columns
        table.add_column(heading, justify=side, overflow="fold", no_wrap=is_whole)
    for row in rows:
        # As `Text`, a `[` in a player's name is no markup.
        table.add_row(*(Text(one_line(str(cell))) for cell in row))
    is_piped = for_copying and not Console().is_terminal
    Console(width=10_000 if is_piped else None).print("", table)
