"""The jobs that workers run. Arguments and results are plain, so that they are cheap to send."""

from functools import lru_cache

from engine.game import CARDS_IN_GAME, Board, deal
from engine.race import Step
from engine.race.actions import Gesture
from engine.solver import bot_line, first_win, hint_line, solve
from engine.solver.helping import gestures_back, safe_line


def has_first_win(seed: str) -> bool:
    """Picks the daily deal. Another search might pick another seed for the same day and secret."""
    return first_win(deal(seed)).outcome == "won"


def is_winnable(seed: str) -> bool | None:
    """None where the search ran out of nodes."""
    return {"won": True, "lost": False}.get(_solved(seed, CARDS_IN_GAME)[0])


def par(seed: str, goal: int = CARDS_IN_GAME) -> int | None:
    return _solved(seed, goal)[1] or None


@lru_cache(maxsize=256)
def _solved(seed: str, goal: int) -> tuple[str, int]:
    """The outcome and the line's length, so that one search serves as both proof and par."""
    found = solve(deal(seed), goal=goal)
    return found.outcome, len(found.moves)


def bot_script(seed: str, level: int, key: str) -> tuple[Step, ...]:
    return tuple((at, str(move)) for at, move in bot_line(deal(seed), level, key))


def hint(board: Board) -> list[str]:
    return list(map(str, hint_line(board)))


def safe_hint(seed: str, board: Board, goal: int) -> tuple[list[str], bool]:
    """A plan, and whether the game is lost. Then the plan is the usual one."""
    line = safe_line(deal(seed), board, goal)
    return (hint(board), True) if line is None else (list(map(str, line)), False)


def way_back(seed: str, gestures: list[Gesture], goal: int) -> int | None:
    return gestures_back(deal(seed), gestures, goal)
