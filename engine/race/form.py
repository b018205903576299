"""What a glance at a rival shows. It follows from one seat alone, and tells of no card."""

from typing import Literal

from engine.game.moves import CELLS, PILES
from engine.race.state import MatchInfo, Seat

Form = Literal["surging", "trouble", "closing"]

_CLOSING_SHARE = 0.85
# Actions without a gain that mean trouble. Bots hardly ever take so many, and random play often.
_FRUITLESS, _FRUITLESS_WITH_FULL_CELLS = 20, 6
# A surge is a 26th of one's goal, and at least three cards, at three times one's pace so far.
_SURGES_A_GAME, _FEWEST_CARDS, _TIMES_FASTER = 26, 3, 3
_SURGE_LASTS = 5000
_CELLS = slice(PILES.index(CELLS[0]), PILES.index(CELLS[-1]) + 1)


def form_of(info: MatchInfo, seat: Seat) -> tuple[Form | None, int | None]:
    """A racer's form as of their last action, and the time at which a surge is over."""
    run = seat.run
    if seat.status != "racing" or not run.n:
        return None, None
    board = run.board
    is_cramped = all(board.piles[_CELLS])
    patience = _FRUITLESS_WITH_FULL_CELLS if is_cramped else _FRUITLESS
    if run.n > patience and run.actions.home_after(run.n - patience) >= board.home:
        return "trouble", None
    if board.home >= _CLOSING_SHARE * seat.goal:
        return "closing", None
    if is_cramped and not board.stock:
        return "trouble", None
    ends = _end_of_surge(seat, info.joined_late.get(seat.number, 0))
    return (None, None) if ends is None else ("surging", (info.starts_at or 0) + ends)


def _end_of_surge(seat: Seat, began: int) -> int | None:
    home, cards = seat.run.board.home, max(_FEWEST_CARDS, seat.goal // _SURGES_A_GAME)
    if home <= cards + 1:
        return None
    earlier, latest = seat.firsts[home - cards][0], seat.firsts[home][0]
    if (latest - earlier) * (home - 1) * _TIMES_FASTER > (latest - began) * cards:
        return None
    ends: int = latest + _SURGE_LASTS
    return ends if seat.run.actions.last.at < ends else None
