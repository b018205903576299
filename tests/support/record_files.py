"""One set of record files, to which both `skippy verify` and the browser are held."""

import json
import re
from pathlib import Path

from tests.support.command import skippy

RECORD = (Path(__file__).parents[1] / "data/formats/v1/record.jsonl").read_text(encoding="utf-8")
LINES = RECORD.splitlines()
MOVED = next(number for number, line in enumerate(LINES) if '"moved"' in line)


def _changed(number, **fields):
    line = json.dumps(json.loads(LINES[number]) | fields)
    return "\n".join([*LINES[:number], line, *LINES[number + 1 :]]).encode()


SOUND = {
    "as-exported": RECORD.encode(),
    "notepad": RECORD.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": RECORD.replace("\n", "\r\n").encode("utf-16"),
    "old-mac": RECORD.replace("\n", "\r").encode(),
    "blank-lines": ("\n" + RECORD.replace("\n", " \n\x1c\n")).encode(),
    "sorted-keys": "\n".join(json.dumps(json.loads(x), sort_keys=True) for x in LINES).encode(),
    "floats": re.sub(r'("seat":\d+)', r"\1.0", RECORD).encode(),
}

# Each with the start of what is said of it.
UNSOUND = {
    "line-deleted": ("\n".join(LINES[:MOVED] + LINES[MOVED + 1 :]).encode(), f"line {MOVED + 1}: "),
    "time-changed": (
        _changed(MOVED, at=json.loads(LINES[MOVED])["at"] + 1),
        f"line {MOVED + 1}: this line was changed",
    ),
    "seed-changed": (_changed(1, seed="other"), "line 2: the seed does not match"),
    "illegal-move": (_changed(MOVED, moves=["w-t1"]), f"line {MOVED + 1}: "),
    "winner-changed": (_changed(len(LINES) - 1, standings=[]), f"line {len(LINES)}: "),
    "cut-off": ("\n".join(LINES[:-1]).encode(), f"line {len(LINES) - 1}: the record is cut off"),
    "twice": (2 * RECORD.encode(), f"line {len(LINES) + 1}: there is more"),
    "newer": (_changed(0, version=99), "line 1: this record needs a newer"),
    "foreign": (b"hello", "line 1: this is not a Skippy Race record"),
    "empty": (b"", "line 1: the file is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0", "line 1: this is not a Skippy Race record"),
}


def verdict_of_verify(data):
    """What `skippy verify` holds against a file, without the file's name. Empty if it is sound."""
    complaint = skippy("verify", "-", stdin=data).err
    return complaint.removeprefix("skippy: standard input").lstrip(":").strip()
