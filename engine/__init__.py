"""Skippy Solitaire and its races: pure, with no I/O, clock or hidden randomness.

`docs/building/strategies.md` shows the names in `__all__`. Any other may change with any release.

>>> from engine import deal, solve
>>> dealt = deal("friday")
>>> dealt.play_all(dealt.board, solve(dealt).moves).won
True
"""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.game import DRAW, FACE_DOWN, Board, Card, Deal, IllegalMove, Move, NotationError, deal

if TYPE_CHECKING:
    from engine.race import RecordError, read_record, timelines
    from engine.solver import Hints, Solution, review, solve

__all__ = [
    "DRAW",
    "FACE_DOWN",
    "Board",
    "Card",
    "Deal",
    "Hints",
    "IllegalMove",
    "Move",
    "NotationError",
    "RecordError",
    "Solution",
    "deal",
    "read_record",
    "review",
    "solve",
    "timelines",
]

# Loaded at first use, so that a program that only deals starts quickly.
_LAZY = {
    **dict.fromkeys(("RecordError", "read_record", "timelines"), "engine.race"),
    **dict.fromkeys(("Hints", "Solution", "review", "solve"), "engine.solver"),
}

if not TYPE_CHECKING:  # type checkers would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
