"""Reading what a command is pointed at: a text file as people save it, or a match."""

import codecs
import sys
from pathlib import Path

from clients.cli.commands.output import fail

STANDARD_INPUT = "-"
MAX_FILE_MEGABYTES = 256


def file_label(file: str | Path) -> str:
    return "standard input" if str(file) == STANDARD_INPUT else str(file)


def read_text(file: str | Path) -> str:
    """A file's text, in UTF-8 or in UTF-16 as PowerShell writes it. `-` is standard input."""
    limit = MAX_FILE_MEGABYTES * 2**20
    try:
        if str(file) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(file).open("rb") as opened:
                data = opened.read(limit + 1)
    except OSError as error:
        fail(f"can't read {file_label(file)}: {error.strerror}")
    if len(data) > limit:
        fail(f"{file_label(file)} is larger than {MAX_FILE_MEGABYTES} MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        fail(f"{file_label(file)} is not text in UTF-8 or UTF-16: save it as UTF-8")
    return text
