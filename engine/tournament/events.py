"""The events of a tournament. They are stored, so a new field goes last and has a default."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from engine.tournament.draw import Group
from engine.tournament.terms import Terms

# Why a tournament finished. With any but the first two it is cancelled.
Ending = Literal[
    "champion", "no_champion", "nobody_came", "too_few", "abandoned", "organiser", "operator"
]


class Opening(NamedTuple):
    """The match that was made for the heat with this number.

    A match of format 2 starts by itself. Any other starts `with_round`, when it is told to.
    """

    heat: int
    match: str
    starts_by: int
    with_round: bool = False


@dataclass(frozen=True, slots=True)
class Created:
    """The first event. `key` marks the request that made it, so that a repeat finds it."""

    at: int
    tournament: str
    key: str
    owner: str
    name: str
    terms: Terms


@dataclass(frozen=True, slots=True)
class Entered:
    """A player has signed up. A bot has a `level`."""

    at: int
    player: str
    name: str
    level: int | None = None


@dataclass(frozen=True, slots=True)
class Left:
    """The player was `removed` by the organiser, or `banned` by the operator, or withdrew."""

    at: int
    player: str
    removed: bool
    banned: bool = False


@dataclass(frozen=True, slots=True)
class Began:
    """The sign-up has closed."""

    at: int


@dataclass(frozen=True, slots=True)
class Seeded:
    """The entrants have been ranked for the draw, best first."""

    at: int
    order: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RoundDrawn:
    """The next round's heats and byes."""

    at: int
    groups: tuple[Group, ...]


@dataclass(frozen=True, slots=True)
class Dealt:
    """The seed of the deal for each current heat that has none yet."""

    at: int
    seed: str


@dataclass(frozen=True, slots=True)
class HeatsOpened:
    """These heats have got their matches."""

    at: int
    openings: tuple[Opening, ...]


@dataclass(frozen=True, slots=True)
class HeatEnded:
    """A heat has its result. `order` is best first, and leaves out those who forfeited.

    It `is_earned`, and no walkover, if the first reached the goal in a race that rivals then left.
    """

    at: int
    match: str
    order: tuple[str, ...]
    is_tied: bool = False
    is_earned: bool = False


@dataclass(frozen=True, slots=True)
class RoundEnded:
    """`round` counts from 1. It ends once more if one of its heats is then raced again."""

    at: int
    round: int


@dataclass(frozen=True, slots=True)
class Revealed:
    """These matches have been told that their deal is no secret any more."""

    at: int
    matches: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Paused:
    """The owner holds the next round back, or lets it go."""

    at: int
    paused: bool


@dataclass(frozen=True, slots=True)
class Voided:
    """This match's heat is to be raced again, and any later round is dropped."""

    at: int
    match: str


@dataclass(frozen=True, slots=True)
class Finished:
    """The tournament is over. One that is `cancelled` has no places. Format 2 has no `reason`."""

    at: int
    cancelled: bool
    reason: Ending | None = None


@dataclass(frozen=True, slots=True)
class Edited:
    """The owner has changed the terms before the start."""

    at: int
    terms: Terms


@dataclass(frozen=True, slots=True)
class Renamed:
    """An entrant or the owner has a new name."""

    at: int
    player: str
    name: str


@dataclass(frozen=True, slots=True)
class OwnerBarred:
    """The owner has been banned or erased, which ends a pause. A ban can be lifted."""

    at: int
    barred: bool


@dataclass(frozen=True, slots=True)
class WaitRestarted:
    """Entrants were cut off from the server, so the waiting heats wait until `starts_by`."""

    at: int
    starts_by: int


@dataclass(frozen=True, slots=True)
class HeatsStarted:
    """All waiting heats start at `starts_at`. `present` counts the people in each, in order."""

    at: int
    starts_at: int
    present: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class WalkedOver:
    """The heat with this number needs no race. `order` has the one player left in it, or none."""

    at: int
    heat: int
    order: tuple[str, ...]


# The store holds each type's position, so new types go at the end.
Event = (
    Created
    | Entered
    | Left
    | Began
    | Seeded
    | RoundDrawn
    | Dealt
    | HeatsOpened
    | HeatEnded
    | RoundEnded
    | Revealed
    | Paused
    | Voided
    | Finished
    | Edited
    | Renamed
    | OwnerBarred
    | WaitRestarted
    | HeatsStarted
    | WalkedOver
)
EVENT_TYPES: tuple[type[Event], ...] = get_args(Event)
