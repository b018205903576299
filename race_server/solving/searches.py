"""The jobs that workers run. Arguments and results are plain, so that they are cheap to send."""

from functools import lru_cache

from engine.game import CARDS_IN_GAME, Board, deal
from engine.race import Step
from engine.race.actions import Gesture
from engine.solver import bot_line, first_win, hint_line, solve
from engine.solver.helping import gestures_back, safe_line


@lru_cache(maxsize=256)
def is_winnable(seed: str) -> bool | None:
    """None where the search ran out of nodes."""
    return {"won": True, "lost": False}.get(first_win(deal(seed)).outcome)


@lru_cache(maxsize=256)
def par(seed: str, goal: int = CARDS_IN_GAME) -> int | None:
    return len(solve(deal(seed), goal=goal).moves) or None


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
