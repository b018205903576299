"""Tables for people to read."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

import typer

from clients.cli.commands.common.output import one_line

if TYPE_CHECKING:
    from clients.sdk.club_replies import DailyRow
    from engine.outcome import Outcome
    from engine.race import Standing
    from race_server.protocol.state import Outcome as SentOutcome

Columns = Mapping[str, Literal["left", "right"]]


def minutes(milliseconds: int) -> str:
    """`3:07`."""
    return "{}:{:02}".format(*divmod(milliseconds // 1000, 60))


def result(standing: "Standing | DailyRow") -> str:
    ended = getattr(standing, "ended", None) or standing.status
    return (
        ended.replace("_", " ") if standing.time is None else timed(standing.time, standing.penalty)
    )


def timed(time: int, penalty: int) -> str:
    """`3:07`, or with a penalty `3:07 + 0:40`."""
    return minutes(time) + f" + {minutes(penalty)}" * bool(penalty)


def print_outcome(outcome: "Outcome | SentOutcome") -> None:
    sentences = [f"{outcome.headline.text}.", *(reason.text for reason in outcome.reasons)]
    typer.echo("\n" + textwrap.fill(one_line(" ".join(sentences)), 79))


def print_table(columns: Columns, rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, side in columns.items():
        table.add_column(heading, justify=side, overflow="fold")
    for row in rows:
        # As `Text`, a `[` in a player's name is no markup.
        table.add_row(*(Text(one_line(str(cell))) for cell in row))
    Console().print("", table)
