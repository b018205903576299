"""Rivals that plan from the face-up cards and take their time as people do."""

from random import Random
from typing import NamedTuple

from engine.game import DRAW, Deal, Move
from engine.game.moves import FOUNDATIONS
from engine.solver.hints import hint_line


class _Level(NamedTuple):
    nodes: int  # how far it looks for a plan, on average
    beat: int  # the milliseconds that its pauses are measured in


_LEVELS = {
    1: _Level(nodes=30, beat=4300),
    2: _Level(nodes=50, beat=2900),
    3: _Level(nodes=80, beat=2000),
    4: _Level(nodes=120, beat=1330),
    5: _Level(nodes=180, beat=880),
}


def bot_line(deal: Deal, level: int, key: str) -> tuple[tuple[int, Move], ...]:
    """A bot's whole game, as (milliseconds since the start, move). It ends early if it stalls.

    `key` settles all that is left to chance, so bots of one level need not play alike.
    """
    return timed(bot_plans(deal, level, key), level, key)


def bot_plans(deal: Deal, level: int, key: str) -> list[tuple[Move, ...]]:
    """A bot's moves, in the stretches that it thinks of at once. Finding them is the slow part."""
    if level not in _LEVELS:
        raise ValueError(f"a bot's level is 1 to 5, not {level}")
    nodes, chance = _LEVELS[level].nodes, Random(f"{level}/{key}")
    board, plans = deal.board, []
    while plan := hint_line(board, limit=round(nodes * chance.uniform(0.5, 1.5))):
        plans.append(plan)
        board = deal.play_all(board, plan)
    return plans


def timed(plans: list[tuple[Move, ...]], level: int, key: str) -> tuple[tuple[int, Move], ...]:
    chance = Random(f"times/{level}/{key}")
    beat, now = _LEVELS[level].beat * chance.uniform(0.92, 1.08), 0
    line: list[tuple[int, Move]] = []
    for plan in plans:
        for index, move in enumerate(plan):
            now += round(beat * _beats(chance, move, new_plan=index == 0))
            line.append((now, move))
    return tuple(line)


def _beats(chance: Random, move: Move, new_plan: bool) -> float:
    """Plain moves are quick, a new card takes a look, and now and then the mind wanders."""
    beats = 0.7 if move == DRAW or move.target in FOUNDATIONS else 1.2
    beats *= chance.lognormvariate(0, 0.35)
    if new_plan:
        beats += chance.lognormvariate(-0.5, 0.6)
    if chance.random() < 0.03:
        beats += chance.uniform(2, 7)
    return beats
