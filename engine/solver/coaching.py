"""What one player could have done better: the losing move, and the costliest places."""

from typing import Any, NamedTuple

from engine.race import Run, frames
from engine.solver.costly import CostlyPlace, costly_places
from engine.solver.mistakes import Mistake, find_mistake


class Coaching(NamedTuple):
    """None of it depends on the order of cards that the player had not drawn."""

    mistake: Mistake | None
    costly: tuple[CostlyPlace, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "mistake": self.mistake.to_json() if self.mistake else None,
            "costly": [place.to_json() for place in self.costly],
        }


def coach(run: Run, goal: int, began: int = 0) -> Coaching:
    """`began` is when the player got the board, in milliseconds from the start of the race."""
    opening, *later = frames(run)
    game = [opening._replace(at=began), *later]
    mistake = None if run.board.home >= goal else find_mistake(game, goal)
    return Coaching(mistake, costly_places(game, goal))
