"""Reading what a command is pointed at: a text file as people save it, or a match."""

import os
import sys
from pathlib import Path

from clients.cli.commands.common.output import WRONG_CALL, fail

STANDARD_INPUT = "-"
SIZE_VARIABLE = "SKIPPY_FILE_MEGABYTES"
DEFAULT_MEGABYTES = 256


def file_label(file: str | Path) -> str:
    return "standard input" if str(file) == STANDARD_INPUT else str(file)


def read_text(file: str | Path) -> str:
    """A file's text, also in UTF-16 as PowerShell writes it. `-` is standard input."""
    from engine.text import decode_text

    megabytes = _most_megabytes()
    limit = megabytes * 2**20
    try:
        if str(file) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(file).open("rb") as opened:
                data = opened.read(limit + 1)
    except OSError as error:
        fail(f"can't read {file_label(file)}: {error.strerror}")
    if len(data) > limit:
        fail(f"{file_label(file)} is larger than {megabytes} MB: {SIZE_VARIABLE} raises that")
    return decode_text(data)


def _most_megabytes() -> int:
    text = os.environ.get(SIZE_VARIABLE) or str(DEFAULT_MEGABYTES)
    if not (text.isdecimal() and len(text) < 5 and int(text)):
        fail(f"{SIZE_VARIABLE} must be a whole number from 1 to 9999", WRONG_CALL)
    return int(text)
