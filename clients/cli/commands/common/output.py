"""How a command speaks to its user."""

import io
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

WRONG_CALL = 2


def one_line(text: str) -> str:
    """Text from a file or a server, with nothing left in it that a terminal would obey."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def write_data(text: str) -> None:
    """Print a file's text at once, in UTF-8 and with its own line ends on every system."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    sys.stdout.write(text)
    sys.stdout.flush()


def complain(message: object) -> None:
    typer.echo(f"skippy: {one_line(str(message))}", err=True)


def fail(message: object, status: int = 1) -> NoReturn:
    """End the command with one line on standard error."""
    complain(message)
    raise typer.Exit(status)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell how many are done of how many. Only a terminal shows the bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    errors, columns = Console(stderr=True), (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not errors.is_terminal
    # By default the bar would take standard output over, and with it an export's data.
    with Progress(
        *columns, console=errors, transient=True, disable=hidden, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
