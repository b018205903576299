"""Running `skippy` inside the test's own process."""

import contextlib
import functools
import io
from typing import NamedTuple
from unittest.mock import patch

from typer.main import get_command

from clients.cli.main import run

# Typer builds its parser anew for each call, which costs more than most commands do.
_parser_of = functools.cache(get_command)


class Result(NamedTuple):
    status: int
    out: str
    err: str


def skippy(*arguments, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        patch("typer.main.get_command", _parser_of),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
    ):
        status = run([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def complaint(result, status=1):
    """The message of a command that failed as it should: one line, on standard error only."""
    assert (result.status, result.out) == (status, "")
    assert result.err.startswith("skippy: ") and result.err.count("\n") == 1
    return result.err
