"""Rivals that plan from the face-up cards and take their time as people do."""

from random import Random
from typing import NamedTuple

from engine.game import DRAW, Deal, Move
from engine.game.moves import FOUNDATIONS
from engine.solver.hints import hint_line


class _Level(NamedTuple):
    nodes: int  # how far it looks for each plan
    beat: int  # its usual milliseconds a move


_LEVELS = {
    1: _Level(nodes=100, beat=3700),
    2: _Level(nodes=150, beat=2500),
    3: _Level(nodes=200, beat=1700),
    4: _Level(nodes=250, beat=1150),
    5: _Level(nodes=300, beat=750),
}


def bot_line(deal: Deal, level: int, key: str) -> tuple[tuple[int, Move], ...]:
    """A bot's whole game, as (milliseconds since the start, move). It ends early if it stalls."""
    if level not in _LEVELS:
        raise ValueError(f"a bot's level is 1 to 5, not {level}")
    nodes, beat = _LEVELS[level]
    chance = Random(f"{level}/{key}")
    line: list[tuple[int, Move]] = []
    board, now = deal.board, 0
    while plan := hint_line(board, limit=nodes):
        for index, move in enumerate(plan):
            now += round(beat * _beats(chance, move, index == 0))
            line.append((now, move))
        board = deal.play_all(board, plan)
    return tuple(line)


def _beats(chance: Random, move: Move, new_plan: bool) -> float:
    beats = 0.7 if move == DRAW or move.target in FOUNDATIONS else 1.2
    beats *= chance.lognormvariate(0, 0.35)
    if new_plan:
        beats += chance.lognormvariate(-0.5, 0.6)
    if chance.random() < 0.03:
        beats += chance.uniform(2, 7)
    return beats
