"""The best-first search. It yields positions one by one, and the caller says when to stop."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from engine.game import Move
from engine.solver.space import Position, after, as_move, options, shape, total_cost


class Node(NamedTuple):
    """A position, and the way to it."""

    position: Position
    cost: int
    depth: int = 0
    parent: "Node | None" = None
    source: int = 0
    target: int = 0

    @property
    def went_home(self) -> bool:
        """Whether the last move put a card on a foundation."""
        return self.position[self.target].kind == "f"

    def line(self) -> tuple[Move, ...]:
        moves, node = [], self
        while node.parent is not None:
            moves.append(as_move(node.source, node.target))
            node = node.parent
        return tuple(reversed(moves))


def best_first(start: Position, move_cost: int, take_backs: bool = False) -> Iterator[Node]:
    """Every reachable position once, the most promising first.

    With `take_backs`, cards may leave the foundations, and then nothing at all is left out.
    """
    node = Node(start, total_cost(start))
    seen = {shape(start)}
    # Most moves are never tried, so a position is only built when its turn comes.
    waiting: list[tuple[int, int, int, int, int, Node]] = []
    while True:
        yield node
        spent, newest_first = (node.depth + 1) * move_cost, -len(seen)
        for change, source, target in options(node.position, take_backs):
            cost = node.cost + change
            heappush(waiting, (cost + spent, newest_first, source, target, cost, node))
        known = len(seen)
        while len(seen) == known:
            if not waiting:
                return
            _, _, source, target, cost, parent = heappop(waiting)
            position = after(parent.position, source, target)
            seen.add(shape(position))
        node = Node(position, cost, parent.depth + 1, parent, source, target)
