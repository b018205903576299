"""Colours, and what stands in for them and for Unicode on a plainer terminal."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

GOLD = "#ffd75f"
MINT = "#87d7af"
CORAL = "#ff8787"


def theme(*, true_colour: bool) -> Theme:
    """Green felt, or grey where the nearest of 256 colours would be too bright to read on."""
    table, panel = ("#12352b", "#0b211b") if true_colour else ("#262626", "#121212")
    return Theme(
        name="table",
        primary=MINT,
        accent=GOLD,
        error=CORAL,
        foreground="#e4e4e4",
        background=table,
        surface=panel,
        panel=panel,
    )


TITLE = Style(color=GOLD, bold=True)
STRONG = Style(color="#ffffff", bold=True)
QUIET = Style(color="#87af9f")
FAINT = Style(color="#3f6b5c")
GOOD = Style(color=MINT, bold=True)
KEY = Style(color="#d7d7af")
BAD = Style(color=CORAL, bold=True)
PLAIN = Style()


class Deck(NamedTuple):
    """How cards are drawn. The suits differ in shape, so colour is never the only sign."""

    pips: dict[str, str]
    inks: dict[str, Style]
    face: Style
    covered: tuple[Style, Style]
    edge: Style
    lifted: Style
    target: Style
    back: Style
    slot: Style
    lit_key: Style


COLOURED = Deck(
    pips=dict(zip("CDHS", "♣♦♥♠", strict=True)),
    inks={
        "C": Style(color="#006f00"),
        "D": Style(color="#0040d7"),
        "H": Style(color="#d70000"),
        "S": Style(color="#000000"),
    },
    face=Style(bgcolor="#ffffff", bold=True),
    covered=(Style(bgcolor="#dadada"), Style(bgcolor="#cccccc")),
    edge=Style(color="#8a8a8a"),
    lifted=Style(bgcolor=GOLD, bold=True),
    target=Style(bgcolor="#afffd7", bold=True),
    back=Style(color="#d7d7ff", bgcolor="#34508f"),
    slot=Style(color="#87af9f", bgcolor="#1f4d3f"),
    lit_key=Style(color="#000000", bgcolor=GOLD, bold=True),
)

UNCOLOURED = Deck(
    pips=dict(zip("CDHS", "♣♢♡♠", strict=True)),
    inks=dict.fromkeys("CDHS", PLAIN),
    face=Style(reverse=True, bold=True),
    covered=(PLAIN, PLAIN),
    edge=PLAIN,
    lifted=Style(bold=True, underline=True),
    target=Style(reverse=True, bold=True),
    back=PLAIN,
    slot=PLAIN,
    lit_key=Style(reverse=True, bold=True),
)

_ASCII = dict(
    zip(
        "♣♦♢♥♡♠·…–─━│┃▁▂▃▄▅▆▇█░←→↑↓▲▼▶◀●○◆✓★",
        "CDDHHS-~--=||_.,-=+*#:<>^v^v><*o*+*",
        strict=True,
    )
)


class AsciiOnly(LineFilter):
    """Turns all that reaches the screen into ASCII of the same width."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment
            if segment.text.isascii()
            else segment._replace(text="".join(map(_stand_in, segment.text)))
            for segment in segments
        ]


@lru_cache(maxsize=1024)
def _stand_in(character: str) -> str:
    if character in _ASCII:
        return _ASCII[character]
    if "\u2500" <= character <= "\u259f":
        return "+"
    letter = unicodedata.normalize("NFD", character)[0]
    return letter if letter.isascii() else "?" * cell_len(character)
