"""Tables for people to read."""

from collections.abc import Iterable, Mapping
from typing import Literal

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clients.cli.commands.output import one_line

Columns = Mapping[str, Literal["left", "right"]]


def minutes(milliseconds: int) -> str:
    """`3:07`."""
    return "{}:{:02}".format(*divmod(milliseconds // 1000, 60))


def print_table(columns: Columns, rows: Iterable[Iterable[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, side in columns.items():
        table.add_column(heading, justify=side, overflow="fold")
    for row in rows:
        # As `Text`, a `[` in a player's name is no markup.
        table.add_row(*(Text(one_line(str(cell))) for cell in row))
    Console().print(table)
