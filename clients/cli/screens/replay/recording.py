"""A finished match to look back on, and the ways to pass it on."""

import contextlib
import math
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from clients.sdk import Link
from engine.race import Race
from race_server.protocol.codes import PUNCTUATION


class Recording(NamedTuple):
    """Only a match that came from a server has a `link` and its record's `text`.

    It `leads_on` if the player can go from it to what its people are doing now. Its ghosts can't
    be raced while its deal is open to some only.
    """

    race: Race
    link: Link | None = None
    text: str = ""
    leads_on: bool = False
    can_be_raced: bool = True


class Moment(NamedTuple):
    """A player's board, `at` milliseconds after the start, as the web client's links give it."""

    player: str = ""
    at: float | None = None

    @staticmethod
    def in_link(link: str) -> "Moment":
        query = dict(parse_qsl(link.strip().rstrip(PUNCTUATION).partition("?")[2]))
        with contextlib.suppress(KeyError, ValueError):
            if math.isfinite(at := float(query["t"]) * 1000):
                return Moment(query.get("player", ""), round(at))
        return Moment(query.get("player", ""))

    def added_to(self, link: Link) -> str:
        return f"{link}?{urlencode({'t': int(self.at or 0) / 1000, 'player': self.player})}"


def save_record(code: str, text: str) -> Path:
    """Save the record in the current folder, without overwriting a different file."""
    path, data = Path(f"skippy-{code}.jsonl"), text.encode()
    if not (path.is_file() and path.read_bytes() == data):
        with path.open("xb") as file:
            file.write(data)
    return path
