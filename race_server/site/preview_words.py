"""Words the server's sentences in a party's language, for the previews of its links.

The translations are the web client's. scripts/web/previews.js prepares them for this module.
"""

import re
from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from engine.sentences import Sentence, Value, listed

_FILE = Path(__file__).parents[2] / "clients" / "web" / "dist" / "previews.json"
# The types of a parsed message's parts, as FormatJS numbers them. All others show a value.
_LITERAL, _SELECT, _PLURAL, _COUNT = 0, 5, 6, 7
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")

_Parts = list[dict[str, Any]]


class Words(msgspec.Struct, frozen=True):
    """One language. Without messages it is English."""

    messages: dict[str, _Parts] = {}
    # The plural form of each count below 200. Larger counts repeat the second hundred.
    plurals: list[str] = []
    # What stands between the items of a list, and before its last.
    separators: tuple[str, str] = (", ", " and ")
    # For each month, a date with gaps for `day` and `year`.
    dates: list[str] = []

    def __call__(self, sentence: Sentence, bots: Container[str] = ()) -> str:
        """The sentence in this language. Names that are in `bots` are translated too."""
        parts = self.messages.get(f"server.{sentence.key}")
        if parts is None:
            return sentence.text
        values: dict[str, Value] = {}
        for gap, value in sentence.values.items():
            if isinstance(value, int | float):
                values[gap] = value
            else:
                items = [value] if isinstance(value, str) else value
                values[gap] = self.listed([self.bot(x) if x in bots else x for x in items])
        return self._filled(parts, values)

    def bot(self, name: str) -> str:
        animal, space, number = name.partition(" ")
        parts = self.messages.get("text.bot")
        return self._filled(parts, {"animal": animal}) + space + number if parts else name

    def listed(self, items: Sequence[str]) -> str:
        if not self.messages:
            return listed(list(items))
        between, before_last = self.separators
        shown = [self._isolated(item) for item in items]
        return before_last.join(filter(None, (between.join(shown[:-1]), *shown[-1:])))

    def date(self, day: datetime) -> str:
        pattern = self.dates[day.month - 1] if self.dates else f"{{day}} {day:%B} {{year}}"
        return pattern.format(day=day.day, year=day.year)

    def _isolated(self, text: str) -> str:
        """Where two directions meet, a name must not turn the words around it."""
        meet = _RIGHT_TO_LEFT.search(text + self.dates[0])
        return f"\u2068{text}\u2069" if meet else text

    def _filled(self, parts: _Parts, values: Mapping[str, Any], count: int = 0) -> str:
        return "".join(self._part(part, values, count) for part in parts)

    def _part(self, part: dict[str, Any], values: Mapping[str, Any], count: int) -> str:
        if part["type"] == _LITERAL:
            return str(part["value"])
        if part["type"] == _COUNT:
            return str(count)
        value = values[part["value"]]
        if part["type"] == _SELECT:
            forms = [value]
        elif part["type"] == _PLURAL:
            count = value
            forms = [f"={count}", self.plurals[min(count, 100 + count % 100)]]
        else:
            return str(value)
        form = next((form for form in forms if form in part["options"]), "other")
        return self._filled(part["options"][form]["value"], values, count)


ENGLISH = Words()


def words_in(language: str) -> Words:
    """English stands in for a language that this server does not have."""
    return ENGLISH if language == "en" else _languages().get(language, ENGLISH)


@lru_cache(maxsize=1)
def _languages() -> dict[str, Words]:
    return msgspec.json.decode(_FILE.read_bytes(), type=dict[str, Words])
