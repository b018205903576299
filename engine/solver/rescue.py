"""Where a game went wrong: the last position from which the solver still wins."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from engine.game import Board, Move
from engine.race import Run, frames
from engine.solver.solving import first_win, solve

T = TypeVar("T")

PROBE_NODES = 12_000


class Rescue(NamedTuple):
    """`line` wins from `board`, the position after action `n`. `after` judges the next one."""

    n: int
    at: int
    board: Board
    line: tuple[Move, ...]
    after: Literal["lost", "unknown", "winnable"]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"board": self.board.to_json(), "line": list(map(str, self.line))}


def find_rescue(run: Run, goal: int) -> Rescue | None:
    """None if the solver wins from no position that it tries, not even the opening.

    Along a game without its detours, every position before a winnable one is winnable too,
    so the game can be bisected.
    """
    path = without_detours(frames(run), key=lambda frame: frame.board)
    rescue: Rescue | None = None
    after: Literal["lost", "unknown", "winnable"] = "winnable"
    won, failed = -1, len(path)
    probe = failed - 1
    while failed - won > 1:
        frame = path[probe]
        found = first_win(run.deal, start=frame.board, goal=goal, limit=PROBE_NODES)
        if found.outcome == "won":
            won, rescue = probe, Rescue(frame.n, frame.at, frame.board, found.moves, after)
        else:
            failed, after = probe, found.outcome
        probe = (won + failed) // 2
    if rescue is None:
        return None
    shorter = solve(run.deal, start=rescue.board, goal=goal).moves or rescue.line
    return rescue._replace(line=min(shorter, rescue.line, key=len), after=after)


def without_detours(steps: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    """`steps`, less every stretch that comes back to where it began. The later visit is kept."""
    path: dict[Hashable, T] = {}
    for step in steps:
        place = key(step)
        while place in path:
            path.popitem()
        path[place] = step
    return list(path.values())
