"""Where a game went wrong: the last position from which the solver still wins."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar

from engine.game import Board, Move
from engine.race import Run, frames
from engine.sentences import Sentence, say
from engine.solver import remarks
from engine.solver.solving import first_win, solve

T = TypeVar("T")

PROBE_NODES = 12_000
# A position that the player left by going back needs a search of its own.
_SEARCHES_OFF_THE_PATH = 4


class Rescue(NamedTuple):
    """`line` wins from `board`, the position after action `n`. `after` judges the next one."""

    n: int
    at: int
    board: Board
    line: tuple[Move, ...]
    after: Literal["lost", "unknown", "winnable"]

    @property
    def says(self) -> tuple[Sentence, ...]:
        if self.after == "winnable":
            return (say("review_winnable_at_end", "The game could still be won where it stopped."),)
        chance = say("review_last_chance", "The game could still be won here.")
        if self.after == "lost":
            return chance, say("review_lost_next", "After the next move, it was lost.")
        return chance, say(
            "review_no_win_next",
            "After the next move the solver finds no win, though there may be one.",
        )

    def to_json(self) -> dict[str, Any]:
        shown = {"board": self.board.to_json(), "says": remarks.as_json(self.says)}
        return self._asdict() | shown | {"line": list(map(str, self.line))}


class Winnable:
    """Tells whether a position of a game is known to have a win. The game had one at action `n`."""

    def __init__(self, run: Run, goal: int, n: int) -> None:
        game = frames(run)
        self._deal, self._goal, self._searches = run.deal, goal, 0
        # Every move that was played can be played again, so all that led to that position has one.
        path = without_detours(game, key=lambda frame: frame.board)
        self._known = {frame.board: frame.n <= n for frame in path}

    def __call__(self, board: Board) -> bool:
        if board not in self._known and self._searches < _SEARCHES_OFF_THE_PATH:
            self._searches += 1
            found = first_win(self._deal, start=board, goal=self._goal, limit=PROBE_NODES)
            self._known[board] = found.outcome == "won"
        return self._known.get(board, False)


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
