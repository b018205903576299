"""What one player could have done better: the losing move, and the costliest places."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.game import Board
from engine.race import Run, frames
from engine.race.record.timelines import Frame
from engine.sentences import Sentence
from engine.solver import remarks
from engine.solver.costly import CostlyPlace, costly_places, pauses_and_detours
from engine.solver.mistakes import Mistake, find_mistake


class Coaching(NamedTuple):
    """`says` is about the game as a whole, such as that nothing was found."""

    mistake: Mistake | None
    costly: tuple[CostlyPlace, ...]
    says: tuple[Sentence, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "mistake": self.mistake.to_json() if self.mistake else None,
            "costly": [place.to_json() for place in self.costly],
            "says": remarks.as_json(self.says),
        }


def coach(
    run: Run, goal: int, began: int = 0, can_be_won: Callable[[Board], bool] = lambda board: True
) -> Coaching:
    """`began` is when the player got the board, in milliseconds from the start of the race.

    No move is judged by the order of the undrawn cards. Only `can_be_won` may know that order, and
    it decides which positions are worth another try.
    """
    if not run.n:
        return Coaching(None, (), (remarks.NO_MOVES,))
    game = _frames_from(run, began)
    mistake = None if run.board.home >= goal else find_mistake(game, goal)
    if mistake and not can_be_won(mistake.board):
        mistake = None
    costly = costly_places(game, goal, can_be_won)
    return Coaching(mistake, costly, () if mistake or costly else (remarks.FOUND_NOTHING,))


def coach_without_cards(run: Run, began: int = 0) -> Coaching:
    """For a deal that others can still play: it names no card or move, and makes no search."""
    if not run.n:
        return Coaching(None, (), (remarks.NO_MOVES,))
    costly = pauses_and_detours(_frames_from(run, began))
    nothing = () if costly else (remarks.NO_PAUSE_OR_DETOUR,)
    return Coaching(None, costly, (*nothing, remarks.REST_IS_SEALED))


def _frames_from(run: Run, began: int) -> list[Frame]:
    opening, *later = frames(run)
    return [opening._replace(at=began), *later]
