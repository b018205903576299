"""Each player's game laid out over time, for replays, reviews and ghosts."""

from bisect import bisect_right
from typing import NamedTuple

from engine.game import Board
from engine.race.actions import Gesture
from engine.race.events import Status
from engine.race.run import Run
from engine.race.scoring.standings import placed
from engine.race.state import Entrant, Race


class Frame(NamedTuple):
    """The board after action `n`, `at` milliseconds from the start. An undo has no moves."""

    n: int
    at: int
    board: Board
    moves: Gesture
    auto: bool


class Timeline(NamedTuple):
    """One player's result and every board of their game. `frames[0]` is the opening board."""

    who: Entrant
    place: int
    status: Status
    time: int | None
    run: Run
    frames: tuple[Frame, ...]

    def frame_at(self, at: int) -> Frame:
        return self.frames[max(0, bisect_right(self.frames, at, key=lambda frame: frame.at) - 1)]


def timelines(race: Race) -> list[Timeline]:
    """A timeline for each player, in order of place."""
    return [
        Timeline(seat.who, place, seat.status, seat.time, seat.run, frames(seat.run))
        for place, seat in placed(race)
    ]


def frames(run: Run) -> tuple[Frame, ...]:
    opening, *boards = run.boards()
    later = (
        Frame(n, action.at, board, action.moves, action.auto)
        for n, (action, board) in enumerate(zip(run.actions, boards, strict=True), 1)
    )
    return (Frame(0, 0, opening, (), False), *later)
