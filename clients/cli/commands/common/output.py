"""How a command speaks to its user."""

import io
import sys
import unicodedata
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
