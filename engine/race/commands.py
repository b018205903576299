"""The commands of a match: what can be asked of it. `player` is always the one who asks."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from engine.game import Move
from engine.race.actions import Step
from engine.race.events import Handicap, Kind, Membership


class Join(NamedTuple):
    """`returning` passes the lock: the party knows this player from an earlier seat."""

    player: str
    name: str
    kind: Kind = "person"
    returning: bool = False


class AddScripted(NamedTuple):
    """Seat a bot, a ghost or a game played elsewhere. `newcomer` is its player id."""

    player: str
    newcomer: str
    name: str
    kind: Kind
    level: int | None
    script: tuple[Step, ...]


class Leave(NamedTuple):
    """With a `session`, it does nothing to a seat that is not that connection's."""

    player: str
    session: str | None = None


class Connect(NamedTuple):
    player: str
    session: str


class Disconnect(NamedTuple):
    player: str
    session: str


class Ready(NamedTuple):
    player: str
    ready: bool = True


class Start(NamedTuple):
    player: str


class ChangeSettings(NamedTuple):
    player: str
    changes: Mapping[str, Any]


class Lock(NamedTuple):
    player: str
    locked: bool = True


class Kick(NamedTuple):
    player: str
    other: str


class HandOver(NamedTuple):
    """To `other` "", it leaves the match without a host."""

    player: str
    other: str


class End(NamedTuple):
    """Without a `player`, the server calls the race off, for its operator or a tournament."""

    player: str | None


class Play(Struct, frozen=True, gc=False):
    player: str
    n: int
    moves: tuple[Move, ...]
    auto: bool = False


class Undo(NamedTuple):
    player: str
    n: int


class Resign(NamedTuple):
    player: str


class Say(NamedTuple):
    """Chat is the party's. This only verifies the records of older matches that had their own."""

    player: str
    name: str
    text: str
    key: str | None = None


class Rename(NamedTuple):
    """Change the name on a seat, in the lobby."""

    player: str
    name: str


class Adopt(NamedTuple):
    """Give a party to a match that was made without one."""

    party: str | None


class RecordPar(NamedTuple):
    proven: bool | None
    par: int | None


class NameHosts(NamedTuple):
    """Copy the party's owner and co-hosts into the match."""

    hosts: tuple[str, ...]


class RestoreHost(NamedTuple):
    """Make the owner host if connected, or else a co-host who is."""


class Await(NamedTuple):
    """Have the lobby wait for these players, who have no seat yet."""

    players: tuple[str, ...]


class Excuse(NamedTuple):
    """Stop expecting these players in the lobby."""

    players: tuple[str, ...]


class Postpone(NamedTuple):
    """Tell a heat's lobby that its round waits longer."""

    starts_by: int


class StartHeat(NamedTuple):
    """Start a heat at the time at which its whole round does. An empty one expires."""

    starts_at: int


class CloseHeat(NamedTuple):
    """End a heat whose last racers have gone."""


class Unseal(NamedTuple):
    """Open a finished heat's deal."""


class ChooseTeam(NamedTuple):
    """Put a seated player on a team: oneself, or as the host any `other`."""

    player: str
    other: str
    team: int


class AssignTeams(NamedTuple):
    """Set many players' teams at once, as the host. They need no seats."""

    player: str
    members: tuple[Membership, ...]


class SetGoals(NamedTuple):
    """Give players goals of their own, as the host. They need no seats."""

    player: str
    goals: tuple[Handicap, ...]
    evened: bool = False
    lopsided: bool = False


class AllowHints(NamedTuple):
    player: str
    other: str
    allowed: bool = True


class TakeHint(NamedTuple):
    player: str


class Rewind(NamedTuple):
    """Take this many gestures back, as action `n`. The server's solver has chosen how many."""

    player: str
    n: int
    gestures: int


Command = (
    Join
    | AddScripted
    | Leave
    | Connect
    | Disconnect
    | Ready
    | Start
    | ChangeSettings
    | Lock
    | Kick
    | HandOver
    | End
    | Play
    | Undo
    | Resign
    | Say
    | Rename
    | Adopt
    | RecordPar
    | NameHosts
    | RestoreHost
    | Await
    | Excuse
    | Postpone
    | StartHeat
    | CloseHeat
    | Unseal
    | ChooseTeam
    | AssignTeams
    | SetGoals
    | AllowHints
    | TakeHint
    | Rewind
)
