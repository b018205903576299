"""A daily result to post, as a line and a picture in characters. Neither shows a card or a move."""

from collections.abc import Iterator, Sequence

from engine.game import CARDS_IN_GAME
from race_server.club.days import date_of
from race_server.protocol.attempts import AttemptRow

_QUARTERS, _SQUARES = 4, 5
_QUARTER = CARDS_IN_GAME // _QUARTERS
# A whole quarter gets the first square whose time, in milliseconds, it has beaten.
_PACES = ((90_000, "🟩"), (180_000, "🟨"))
_SLOW, _UNFINISHED, _EMPTY = "🟧", "🟦", "⬜"


def share_line(day: int, you: AttemptRow, total: int) -> str:
    result = f"{you.home} of {CARDS_IN_GAME} cards home"
    if you.time is not None:
        result = f"won in {_minutes(you.time + you.penalty)}"
    streak = f", {you.streak} days in a row" if (you.streak or 0) > 1 else ""
    moves = f"{you.moves} move{'s' * (you.moves != 1)}"
    return f"Skippy daily {date_of(day)}: {result}, {moves}, place {you.place} of {total}{streak}"


def picture(you: AttemptRow, splits: Sequence[int]) -> Iterator[str]:
    """A row for each quarter of the cards: how far the player came, and how long it took.

    `splits` are the times at which the first quarters were home.
    """
    # A result of the first release has no splits.
    marks = [0, *splits[: _QUARTERS - 1], *([you.time] if you.time and splits else [])]
    for quarter in range(_QUARTERS):
        home = min(_QUARTER, max(0, you.home - quarter * _QUARTER))
        if home == _QUARTER and quarter + 1 < len(marks):
            took = marks[quarter + 1] - marks[quarter]
            square = next((square for limit, square in _PACES if took < limit), _SLOW)
            yield f"{square * _SQUARES} {_minutes(took)}"
        else:
            yield (_UNFINISHED * (home * _SQUARES // _QUARTER)).ljust(_SQUARES, _EMPTY)


def _minutes(milliseconds: int) -> str:
    return "{}:{:02}".format(*divmod(milliseconds // 1000, 60))
