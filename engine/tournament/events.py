"""The events of a tournament. They are stored, so a new field goes last and has a default."""

from dataclasses import dataclass
from typing import NamedTuple, get_args

from engine.race import Settings
from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal
from engine.tournament.draw import Group

LARGEST_HEAT = 100
_FURTHEST_START = milliseconds(366 * DAY)
# A start time may have just passed, by a slow request or a client's clock.
_LATE = 60_000


class Terms(NamedTuple):
    """What the owner chose. `pause` is the seconds for which a heat waits for its players."""

    title: str
    heat_size: int
    advance: int
    pause: float = 60
    starts_at: int | None = None
    settings: Settings = Settings()
    announce: bool = False

    def checked(self, now: int) -> "Terms":
        """These terms, or a `Refusal` that names the one that is wrong."""
        if self.settings.checked().teams:
            raise Refusal(
                "bad_request",
                "no_tournament_teams",
                "a tournament has no teams: its heats are drawn by player",
            )
        if not self.title:
            raise Refusal("bad_request", "title_needed", "a tournament needs a title")
        if not 2 <= self.heat_size <= LARGEST_HEAT:
            raise Refusal(
                "bad_request",
                "bad_heat_size",
                "heat_size must be from 2 to {most}",
                most=LARGEST_HEAT,
            )
        if not 1 <= self.advance < self.heat_size:
            raise Refusal(
                "bad_request", "bad_advance", "advance must be at least 1, and less than heat_size"
            )
        if not 0 <= self.pause <= DAY:
            raise Refusal("bad_request", "bad_pause", "pause must be from 0 to {most}", most=DAY)
        if self.starts_at is not None and not -_LATE <= self.starts_at - now <= _FURTHEST_START:
            raise Refusal(
                "bad_request",
                "bad_start",
                "starts_at must be within the next year, in milliseconds since the epoch",
            )
        return self


class Opening(NamedTuple):
    """The match that was made for the heat with this number."""

    heat: int
    match: str
    starts_by: int


@dataclass(frozen=True, slots=True)
class Created:
    """`key` marks the request that made it, so that a repeat finds it."""

    at: int
    tournament: str
    key: str
    owner: str
    name: str
    terms: Terms


@dataclass(frozen=True, slots=True)
class Entered:
    """A bot has a `level`."""

    at: int
    player: str
    name: str
    level: int | None = None


@dataclass(frozen=True, slots=True)
class Left:
    at: int
    player: str
    removed: bool


@dataclass(frozen=True, slots=True)
class Began:
    """The sign-up has closed."""

    at: int


@dataclass(frozen=True, slots=True)
class Seeded:
    at: int
    order: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RoundDrawn:
    at: int
    groups: tuple[Group, ...]


@dataclass(frozen=True, slots=True)
class Dealt:
    """The seed of the deal for each heat in hand that has none yet."""

    at: int
    seed: str


@dataclass(frozen=True, slots=True)
class HeatsOpened:
    at: int
    openings: tuple[Opening, ...]


@dataclass(frozen=True, slots=True)
class HeatEnded:
    """`order` is best first, and leaves out those who forfeited."""

    at: int
    match: str
    order: tuple[str, ...]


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
    at: int
    paused: bool


@dataclass(frozen=True, slots=True)
class Voided:
    """This match's heat is to be raced again, and any later round is dropped."""

    at: int
    match: str


@dataclass(frozen=True, slots=True)
class Finished:
    """One that is `cancelled` has no places."""

    at: int
    cancelled: bool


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
)
EVENT_TYPES: tuple[type[Event], ...] = get_args(Event)
