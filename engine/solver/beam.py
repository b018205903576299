"""The search for a short line.

Every line to a goal has the same number of moves home, so only the other moves count. One step of
this search is such a move, with all the moves home that it allows. That leaves a third of the
depth, and no two lines in the beam differ only in when a card went home.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from engine.game import Move
from engine.solver.space import (
    FOUNDATIONS,
    IN_PLAY,
    Position,
    after,
    as_move,
    cards_home,
    options,
    shape,
)

# The indexes of the two places of each move.
_Moves = list[tuple[int, int]]


class Step(NamedTuple):
    """A position in which no card can go home, and the moves to it from the `parent` step."""

    position: Position
    cost: int
    home: int
    moves: _Moves
    parent: "Step | None"

    def line(self, goal: int) -> tuple[Move, ...]:
        """The moves from the start, up to the one that brings `goal` cards home."""
        moves, step = self.moves, self
        while step.parent:
            step = step.parent
            moves = step.moves + moves
        needed = max(0, len(moves) - (self.home - goal))
        return tuple(as_move(*move) for move in moves[:needed])


def beam(start: Position, width: int, goal: int) -> Iterator[Step]:
    """The `width` cheapest new positions after one step, then after two, and so on.

    It ends with the first step that has `goal` cards home.
    """
    moves: _Moves = []
    position, gain = _send_home(start, list(IN_PLAY), moves)
    level = [Step(position, -gain, cards_home(position), moves, None)]
    seen = {shape(position)}
    while level:
        # Most candidates are never chosen, so only those that bring a card home are played out.
        candidates: list[tuple[int, Step, int, int, Step | None]] = []
        for step in level:
            yield step
            position, cost = step.position, step.cost
            wanted = {position[place].takes for place in FOUNDATIONS}
            for change, source, target in options(position):
                stack = position[source]
                if (stack.card if stack.kind == "s" else stack.below.card) not in wanted:
                    candidates.append((cost + change, step, source, target, None))
                    continue
                played = _play(step, source, target, change)
                if played.home >= goal:
                    yield played
                    return
                candidates.append((played.cost, step, source, target, played))
        candidates.sort(key=itemgetter(0))
        level = []
        for cost, parent, source, target, made in candidates:
            step = made or _play(parent, source, target, cost - parent.cost)
            if (key := shape(step.position)) not in seen:
                seen.add(key)
                level.append(step)
                if len(level) == width:
                    break


def _play(step: Step, source: int, target: int, change: int) -> Step:
    moves = [(source, target)]
    uncovered = target if step.position[source].kind == "s" else source
    position, gain = _send_home(after(step.position, source, target), [uncovered], moves)
    return Step(position, step.cost + change - gain, step.home + len(moves) - 1, moves, step)


def _send_home(position: Position, places: list[int], moves: _Moves) -> tuple[Position, int]:
    """Sends home the cards at `places` that can go, and all that can follow them.

    It adds those moves to `moves`, and gives the position and the cost that it has shed.
    """
    stacks, gain = list(position), 0
    wanted = [stacks[place].takes for place in FOUNDATIONS]
    while places:
        top = stacks[source := places.pop()]
        if top.card not in wanted:
            continue
        index = wanted.index(top.card)
        target = FOUNDATIONS[index]
        stacks[source], stacks[target] = top.below, stacks[target].add(top.card)
        gain += top.cost
        moves.append((source, target))
        following = wanted[index] = top.card + 4
        places.append(source)
        if twins := [place for place in IN_PLAY if stacks[place].card == following]:
            # Of two that could follow, the one that is more in the way goes.
            places.append(twins[stacks[twins[-1]].cost > stacks[twins[0]].cost])
    return tuple(stacks), gain
