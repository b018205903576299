"""The events of a match: everything that can happen in one.

They are stored, so a field is never renamed, reordered or given another default. A new field goes
last and has a default; `upcasts.py` supplies it where older events need more than that.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engine.game import Move
from engine.race.actions import Step
from engine.race.settings import MatchPolicy, Settings

# New matches are created under this revision of the race's rules and events, and keep it for good.
# Raise it to change what older logs relied on, such as places. Older versions then ask to upgrade.
REVISION = 3

Kind = Literal["person", "bot", "ghost"]
Status = Literal["racing", "finished", "resigned", "timed_out"]
Ended = Literal["finished", "resigned", "timed_out", "stopped", "removed"]
Reason = Literal["done", "time_limit", "grace", "host", "expired", "idle"]


class Origin(NamedTuple):
    """Why a match exists, for pages and boards to show. How it behaves is its `MatchPolicy`."""

    kind: Literal["race", "ghost", "practice", "daily", "series", "quick", "posted"] = "race"
    # The raced match, the day, the series or the posted deal.
    ref: str | None = None


class Standing(NamedTuple):
    """One player's result."""

    player: str
    name: str
    status: Status
    place: int
    home: int
    moves: int
    # Milliseconds from the start to the goal, if it was reached.
    time: int | None
    # Absent in a match of revision 1.
    ended: Ended | None = None
    team: int | None = None
    # The player's own, under a handicap.
    goal: int | None = None
    # The milliseconds that wasted moves add to `time`.
    penalty: int = 0


class TeamStanding(NamedTuple):
    """One team's result. `size` players count for it, and `home` is their mean of cards home."""

    team: int
    place: int
    score: float
    size: int
    home: float


class Membership(NamedTuple):
    """A player's team, counted from 1."""

    player: str
    team: int


class Handicap(NamedTuple):
    """A player's own goal, or None for the race's."""

    player: str
    goal: int | None


@dataclass(frozen=True, slots=True)
class Created:
    """The first event of every log. `proven` says whether the deal is known to be winnable.

    `party` is a secret of the party's members, so a record leaves it out.
    """

    at: int
    match: str
    host: str
    seed: str
    settings: Settings
    origin: Origin
    seed_chosen: bool
    proven: bool | None
    par: int | None
    revision: int = 1
    policy: MatchPolicy = MatchPolicy()  # noqa: RUF009 (immutable)
    party: str | None = None


@dataclass(frozen=True, slots=True)
class Solved:
    """The solver's verdict on the deal, where it came after the match was created."""

    at: int
    proven: bool | None
    par: int | None


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    """The host has changed the settings."""

    at: int
    settings: Settings


@dataclass(frozen=True, slots=True)
class Locked:
    """The match has been locked or unlocked."""

    at: int
    locked: bool


@dataclass(frozen=True, slots=True)
class HostChanged:
    """Another player runs the match."""

    at: int
    host: str


@dataclass(frozen=True, slots=True)
class Joined:
    """A player has taken a seat. `kind` is `person`, `bot` or `ghost`.

    `script` is a bot's or ghost's steps, each the milliseconds since the start and a text, or else
    None.
    """

    at: int
    seat: int
    player: str
    name: str
    kind: Kind
    level: int | None
    script: tuple[Step, ...] | None


@dataclass(frozen=True, slots=True)
class Renamed:
    """A seated player has a new name."""

    at: int
    seat: int
    name: str


@dataclass(frozen=True, slots=True)
class Left:
    """The seat is gone. `by` is who removed the player, where that was not the acting host.

    A player who is kicked after the start stays in the standings as removed. From revision 3, one
    who is kicked before the start can join again.
    """

    at: int
    seat: int
    kicked: bool
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Connected:
    """A player has connected. `session` tells one socket from the next."""

    at: int
    player: str
    session: str


@dataclass(frozen=True, slots=True)
class Disconnected:
    """That socket has closed."""

    at: int
    player: str
    session: str


@dataclass(frozen=True, slots=True)
class Readied:
    """A player is ready, or no longer is."""

    at: int
    player: str
    ready: bool


@dataclass(frozen=True, slots=True)
class CountingDown:
    """The start is fixed."""

    at: int
    starts_at: int


@dataclass(frozen=True, slots=True)
class Started:
    """The race's clock starts at this event's `at`."""

    at: int


# Not frozen, since a frozen one takes three times as long to make.
@dataclass(unsafe_hash=True, slots=True)
class Moved:
    """One gesture. The cards that it draws follow from the seed."""

    at: int
    seat: int
    moves: tuple[Move, ...]
    auto: bool


@dataclass(frozen=True, slots=True)
class Undone:
    """The seat's last gesture is taken back."""

    at: int
    seat: int


@dataclass(frozen=True, slots=True)
class Resigned:
    """A player has given up."""

    at: int
    seat: int


@dataclass(frozen=True, slots=True)
class Said:
    """A chat line, in an older match without a party."""

    at: int
    player: str
    name: str
    text: str
    key: str | None


@dataclass(frozen=True, slots=True)
class Finished:
    """The match is over. `reason` is `done`, `time_limit`, `grace`, `host`, `expired` or `idle`.

    From revision 3, `by` is the player who ended the race early: as a `host`, or because the rest
    were `idle`. The reason `host` without it means the server's operator, or a tournament.
    """

    at: int
    reason: Reason
    standings: tuple[Standing, ...]
    teams: tuple[TeamStanding, ...] = ()
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Rematched:
    """Only in older logs, where a match without a party named its own rematch."""

    at: int
    next: str


@dataclass(frozen=True, slots=True)
class Imported:
    """Marks a match that came from a record file, and so counts on no board."""

    at: int


@dataclass(frozen=True, slots=True)
class HostsNamed:
    """The party's owner, then its co-hosts. Any other host only stands in for them."""

    at: int
    hosts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Awaited:
    """The players whom the lobby expects, and who have not connected yet."""

    at: int
    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Unsealed:
    """Nobody can play this match's deal any more. It follows the finish, so no record has it."""

    at: int


@dataclass(frozen=True, slots=True)
class TeamsChosen:
    """These players' teams. One who has no seat yet gets that team on joining.

    Anyone else goes to the smallest team on joining, or when the number of teams changes.
    """

    at: int
    members: tuple[Membership, ...]


@dataclass(frozen=True, slots=True)
class Postponed:
    """A heat's round now waits for its players until this time."""

    at: int
    starts_by: int


@dataclass(frozen=True, slots=True)
class Adopted:
    """A match that was made without a party has got one. A record leaves its code out."""

    at: int
    party: str | None = None


@dataclass(frozen=True, slots=True)
class Handicapped:
    """These players' goals. One who has no seat yet gets that goal on joining.

    `evened` goals were worked out from pace. `lopsided` marks the goals that a rematch takes over
    from a race in which they were not enough.
    """

    at: int
    goals: tuple[Handicap, ...]
    evened: bool = False
    lopsided: bool = False


@dataclass(frozen=True, slots=True)
class HintsAllowed:
    """A host has allowed a player hints, or no longer does. `by` is None for the owner."""

    at: int
    player: str
    allowed: bool
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Helped:
    """A player has taken a first hint."""

    at: int
    seat: int


@dataclass(frozen=True, slots=True)
class Rewound:
    """One action that takes this many gestures back, whatever the undo setting. It is help too."""

    at: int
    seat: int
    gestures: int


Event = (
    Created
    | Solved
    | SettingsChanged
    | Locked
    | HostChanged
    | Joined
    | Renamed
    | Left
    | Connected
    | Disconnected
    | Readied
    | CountingDown
    | Started
    | Moved
    | Undone
    | Resigned
    | Said
    | Finished
    | Rematched
    | Imported
    | HostsNamed
    | Awaited
    | Unsealed
    | TeamsChosen
    | Postponed
    | Adopted
    | Handicapped
    | HintsAllowed
    | Helped
    | Rewound
)

# The record holds the name and the store the position, so new types go at the end.
EVENT_TYPES: dict[str, type[Event]] = {
    "created": Created,
    "solved": Solved,
    "settings_changed": SettingsChanged,
    "locked": Locked,
    "host_changed": HostChanged,
    "joined": Joined,
    "renamed": Renamed,
    "left": Left,
    "connected": Connected,
    "disconnected": Disconnected,
    "readied": Readied,
    "counting_down": CountingDown,
    "started": Started,
    "moved": Moved,
    "undone": Undone,
    "resigned": Resigned,
    "said": Said,
    "finished": Finished,
    "rematched": Rematched,
    "imported": Imported,
    "hosts_named": HostsNamed,
    "awaited": Awaited,
    "unsealed": Unsealed,
    "teams_chosen": TeamsChosen,
    "postponed": Postponed,
    "adopted": Adopted,
    "handicapped": Handicapped,
    "hints_allowed": HintsAllowed,
    "helped": Helped,
    "rewound": Rewound,
}
