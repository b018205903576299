"""Names, times and moves as text that keeps its width on any terminal."""

import unicodedata
from collections.abc import Callable

import regex
from rich.cells import cell_len
from rich.text import Text

from clients.cli.screens.ui.theme import QUIET

_GRAPHEME = regex.compile(r"\X")
_LEFT_TO_RIGHT_MARK = "\u200e"


def shown(text: str, width: int | None = None) -> str:
    """Someone's text, made safe to draw and cut to `width` cells."""
    original, text = text, _drawable(text)
    if width is not None and cell_len(text) > width:
        # The end of `Ada#k3xq` is what tells two players apart.
        tag = text[-5:] if text[-5:-4] == "#" and text[-5:].isascii() and width > 5 else ""
        text = start_of(original, width - len(tag) - 1, _drawable).rstrip() + "…" + tag
    # Without the mark, a terminal that knows right-to-left text pulls the next numbers into it.
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        text += _LEFT_TO_RIGHT_MARK
    return text


def column(text: str, width: int, note: str = "") -> str:
    """Someone's text and a note in exactly `width` cells. The text is cut before the note is."""
    text = shown(shown(text, max(2, width - len(note))) + note, width)
    return text + " " * (width - cell_len(text))


def start_of(text: str, width: int, convert: Callable[[str], str] = str) -> str:
    """As much of a text as fits in `width` cells. A flag or a joined emoji is whole or gone."""
    kept = ""
    for match in _GRAPHEME.finditer(text):
        if cell_len(longer := kept + convert(match[0])) > width:
            break
        kept = longer
    return kept


def _drawable(text: str) -> str:
    return "".join(filter(_has_agreed_width, text))


def _has_agreed_width(character: str) -> bool:
    """Terminals disagree on joined emoji, so joiners, selectors and skin tones go."""
    return not (
        unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp", "Me")
        or "\ufe00" <= character <= "\ufe0f"
        or "\U0001f3fb" <= character <= "\U0001f3ff"
    )


def clock(milliseconds: float, *, tenths: bool = False) -> str:
    """`4:07`, `4:07.3` or `1:04:07`."""
    seconds, rest = divmod(max(0, int(milliseconds)), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{text}.{rest // 100}" if tenths else text


def ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 11 <= number % 100 <= 13 else suffix}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def rank_label(rank: str) -> str:
    return "10" if rank == "T" else rank


def sentence(text: str) -> str:
    """A reason from the rules or the server, as a sentence."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def fact(label: str, text: str) -> Text:
    return Text.assemble((f"{label:<11}", QUIET), shown(text))


def rating(value: int, provisional: bool) -> str:
    return f"{value}{'?' * provisional}"


def against_par(moves: int, par: int) -> str:
    return f"{moves - par:+}" if moves != par else "even"
