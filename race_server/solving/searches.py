"""The jobs that workers run. Arguments and results are plain, so that they are cheap to send."""

from functools import lru_cache

from engine.game import CARDS_IN_GAME, Board, deal
from engine.race import Step
from engine.solver import bot_line, first_win, hint_line, solve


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
