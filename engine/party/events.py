"""The events of a party. They are stored, and evolve by the same rules as a match's."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from engine.race import Settings
from engine.race.events import Handicap, Kind
from engine.race.scoring.attempts import Figures
from engine.race.scoring.worth import TeamWorth

Reaction = Literal["cheer", "heart", "laugh", "oops", "wow"]


class Score(NamedTuple):
    """What one match gave one player. A bot's id is `bot-NAME`, so that it keeps its row."""

    player: str
    name: str
    kind: Kind
    place: int
    points: int
    won: bool
    team: TeamWorth | None = None
    uncounted: bool = False


@dataclass(frozen=True, slots=True)
class Founded:
    """The first event. `key` tells this party from another that has its code by chance.

    A quick race's party has the `owner` "", and so no host. Its links' previews are in `language`.
    """

    at: int
    party: str
    key: str
    owner: str
    name: str
    title: str | None
    rounds: int | None
    language: str = "en"


@dataclass(frozen=True, slots=True)
class Titled:
    """The party has a new title, or none."""

    at: int
    title: str | None


@dataclass(frozen=True, slots=True)
class HostsNamed:
    """The owner, then the co-hosts. All of them are members from now on."""

    at: int
    hosts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Locked:
    """The party has been locked or unlocked."""

    at: int
    locked: bool


@dataclass(frozen=True, slots=True)
class Arrived:
    """Someone came, as a member or a guest. With a `session`, they are connected from now on."""

    at: int
    player: str
    name: str
    member: bool
    seated: bool
    session: str | None


@dataclass(frozen=True, slots=True)
class Departed:
    """That session's connection has gone."""

    at: int
    player: str
    session: str


@dataclass(frozen=True, slots=True)
class Forgotten:
    """An absent person is dropped to make room in a full party. They can come back."""

    at: int
    player: str


@dataclass(frozen=True, slots=True)
class Banned:
    """`by` is the host who removed the player, or None where the ban is lifted.

    In format 2, a ban or a mute also deleted the player's lines.
    """

    at: int
    player: str
    by: str | None
    keeps_lines: bool = False


@dataclass(frozen=True, slots=True)
class Muted:
    """A host has stopped a player's new lines, or allows them again."""

    at: int
    player: str
    muted: bool
    keeps_lines: bool = False


@dataclass(frozen=True, slots=True)
class Said:
    """A line sent to `match`. That match's guests hear it if it is `public`."""

    at: int
    player: str
    name: str
    text: str
    key: str
    match: str
    public: bool

    @property
    def public_in(self) -> str | None:
        return self.match if self.public else None


@dataclass(frozen=True, slots=True)
class MatchOpened:
    """A new match is the current one, as a round of `series` if that is given.

    Its settings and bots serve for the next one, should its own log be deleted or damaged.
    """

    at: int
    match: str
    series: str | None
    settings: Settings
    bots: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class MatchClosed:
    """The current match is over. `scores` is empty if it was never raced."""

    at: int
    match: str
    scores: tuple[Score, ...] = field(hash=False)


@dataclass(frozen=True, slots=True)
class LinesDeleted:
    """A host has deleted all that this player has said."""

    at: int
    player: str


@dataclass(frozen=True, slots=True)
class Expelled:
    """The operator has banned this player, or they have been erased. They are a member no more."""

    at: int
    player: str


@dataclass(frozen=True, slots=True)
class OverlayCodeSet:
    """The code that reads the party without inviting to it. All earlier overlays are shut out."""

    at: int
    code: str


@dataclass(frozen=True, slots=True)
class OverlayAdmitted:
    """`invited` says that it came by an invite, and not by the overlay code."""

    at: int
    player: str
    invited: bool


@dataclass(frozen=True, slots=True)
class Reacted:
    """`seated` says that the sender has a seat in `match`."""

    at: int
    player: str
    match: str
    reaction: Reaction
    key: str
    seated: bool
    reaches_racers: bool


@dataclass(frozen=True, slots=True)
class DealPosted:
    """A host has posted a deal, which each member can play once until `closes_at`."""

    at: int
    player: str
    deal: str
    seed: str
    settings: Settings
    goals: tuple[Handicap, ...]
    closes_at: int


@dataclass(frozen=True, slots=True)
class AttemptOpened:
    """`match` is the player's attempt. `number` counts their lobbies that closed unused."""

    at: int
    player: str
    deal: str
    match: str
    number: int
    name: str


@dataclass(frozen=True, slots=True)
class AttemptEnded:
    """`figures` is None if the match never started, so the player can have another.

    An operator can make it `void`, by rewriting it in its place.
    """

    at: int
    player: str
    deal: str
    match: str
    figures: Figures | None
    kind: Kind = "person"
    void: bool = False


@dataclass(frozen=True, slots=True)
class DealTimeUp:
    """A posted deal's deadline has passed."""

    at: int
    deal: str


@dataclass(frozen=True, slots=True)
class DealClosed:
    """The deal counts for the season, and is no secret any more."""

    at: int
    deal: str
    scores: tuple[Score, ...]
    cancelled: bool = False


@dataclass(frozen=True, slots=True)
class DealRevealed:
    """Every attempt at the closed deal has been unsealed."""

    at: int
    deal: str


@dataclass(frozen=True, slots=True)
class SeasonBegun:
    """The season so far is over, and whoever leads it is champion."""

    at: int


# The store holds each type's position, so new types go at the end.
Event = (
    Founded
    | Titled
    | HostsNamed
    | Locked
    | Arrived
    | Departed
    | Forgotten
    | Banned
    | Muted
    | Said
    | MatchOpened
    | MatchClosed
    | LinesDeleted
    | Expelled
    | OverlayCodeSet
    | OverlayAdmitted
    | Reacted
    | DealPosted
    | AttemptOpened
    | AttemptEnded
    | DealTimeUp
    | DealClosed
    | DealRevealed
    | SeasonBegun
)

EVENT_TYPES: tuple[type[Event], ...] = get_args(Event)
