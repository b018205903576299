"""The review of a finished race."""

from typing import Annotated, get_type_hints

from msgspec import Struct

from engine.solver import rescue
from race_server.protocol.base import about, one_of
from race_server.protocol.state import Board, Elapsed, Pace, Par


class Pause(Struct, frozen=True):
    """`length` milliseconds with no action, after action `n`."""

    at: Elapsed
    length: int
    n: int


class LeadChange(Struct, frozen=True):
    """The moment at which a player took the lead."""

    at: Elapsed
    player: str


class Rescue(Struct, frozen=True):
    """The last position from which the solver still wins, after action `n`, and its `line`.

    `after` says what the next position is. `winnable` means that the final one could be won.
    """

    n: int
    at: Elapsed
    board: Board
    line: list[str]
    after: Annotated[str, one_of(get_type_hints(rescue.Rescue)["after"])]


class PlayerReview(Struct, frozen=True):
    """How one player's race went."""

    player: str
    name: str
    place: int
    moves: int
    undos: int
    wasted: Annotated[int, about("Moves that were undone or led back to an earlier position.")]
    pace: Pace
    pauses: Annotated[list[Pause], about("The longest ones.")]
    rescue: Rescue | None


class RaceReview(Struct, frozen=True):
    """What a race has to teach. Players come in order of place."""

    par: Par
    lead_changes: list[LeadChange]
    players: list[PlayerReview]
