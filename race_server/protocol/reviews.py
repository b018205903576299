"""The review of a finished race."""

from typing import Annotated, get_type_hints

from msgspec import Struct

from engine.solver import costly, mistakes, rescue
from race_server.protocol.base import about, one_of
from race_server.protocol.state import Board, Elapsed, Pace, Par, Sentence, Time

Says = Annotated[list[Sentence], about("It in words, to be shown one after the other.")]


class Pause(Struct, frozen=True):
    """`length` milliseconds with no action, after action `n`.

    The first look at the deal is no pause.
    """

    at: Elapsed
    length: int
    n: int


class LeadChange(Struct, frozen=True):
    """The moment at which a player took the lead."""

    at: Elapsed
    player: str


class Rescue(Struct, frozen=True):
    """The last position from which the solver still wins, after action `n`."""

    n: int
    at: Elapsed
    board: Board
    line: Annotated[list[str], about("The moves that win from there.")]
    after: Annotated[
        str,
        one_of(get_type_hints(rescue.Rescue)["after"]),
        about(
            "What the next position is: `lost` where that is proven, else `unknown`. `winnable` "
            "means that the final position could still be won."
        ),
    ]
    says: Says


class Mistake(Struct, frozen=True):
    """The gesture that lost the game, `played` after action `n`, and a `better` move.

    Of `orders` shuffles of the undrawn cards, the solver won `wins_played` after the gesture and
    `wins_better` after the better move. `lost` is proven, and `worse` is only what those say.
    """

    n: int
    at: Elapsed
    board: Board
    played: list[str]
    better: str
    verdict: Annotated[str, one_of(get_type_hints(mistakes.Mistake)["verdict"])]
    orders: int
    wins_played: int
    wins_better: int
    says: Says


class CostlyPlace(Struct, frozen=True):
    """A stretch of the game that cost a player, from action `n` to action `until`."""

    kind: Annotated[str, one_of(get_type_hints(costly.CostlyPlace)["kind"])]
    n: int
    at: Elapsed
    until: int
    moves: Annotated[int, about("The moves that it cost.")]
    time: Annotated[int, about("The milliseconds that it cost.")]
    better: Annotated[list[str], about("A shorter line for a long way, or the hint for a pause.")]
    says: Says


class Coaching(Struct, frozen=True):
    """What a player could have done better, judged by the cards that they could see."""

    mistake: Mistake | None
    costly: Annotated[list[CostlyPlace], about("Up to three, dearest first.")]
    says: Annotated[list[Sentence], about("On the whole game, such as that nothing was found.")]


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
    rescue: Annotated[Rescue | None, about("Null for a player who finished.")]
    splits: Annotated[list[int], about("Milliseconds to 26, 52 and 78 cards home.")]
    coaching: Annotated[Coaching | None, about("Null where it was not searched for.")]
    score: Annotated[int | None, about("How well it was played, to 100. Null if it is too short.")]
    goal: Annotated[int, about("The player's own. `splits` are at the same shares of it.")]


class RaceReview(Struct, frozen=True):
    """What a race has to teach. Players come in order of place."""

    par: Par
    lead_changes: list[LeadChange]
    players: list[PlayerReview]
    sealed_until: Annotated[
        Time | None, about("If set, the review has no cards or moves until then.")
    ] = None
