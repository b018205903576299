"""Running `skippy` inside the test's own process."""

import contextlib
import io
from typing import NamedTuple
from unittest.mock import patch

from clients.cli.main import run


class Result(NamedTuple):
    status: int
    out: str
    err: str


def skippy(*arguments, stdin=b""):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
    ):
        status = run([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def complaint(result, status=1):
    """The message of a command that failed as it should: one line, on standard error only."""
    assert (result.status, result.out) == (status, "")
    assert result.err.startswith("skippy: ") and result.err.count("\n") == 1
    return result.err
