"""What the server tells those who have joined or watch a match."""

from typing import Annotated

from msgspec import UNSET, Struct, UnsetType

from race_server.protocol import state
from race_server.protocol.base import Push, about
from race_server.protocol.state import Ahead, Board, Player, Proven, Reason, Settings, Time


class MatchPush(Push, frozen=True):
    """News of one match."""

    match: str


class Lobby(MatchPush, frozen=True):
    """The players or the settings changed. Past 128 players it has the leaders and neighbours."""

    players: list[Player]
    total: int
    host: str
    locked: bool
    settings: Settings
    proven: Proven
    owner: state.Owner
    cohosts: tuple[str, ...]
    waiting_for: state.WaitingFor
    auto_start_at: state.AutoStartAt
    allowance: state.Allowance | None
    lopsided: state.Lopsided
    awaited: list[state.Awaited]
    teams: state.Teams = UNSET


class Countdown(MatchPush, frozen=True):
    """The race is about to start."""

    starts_at: Time


class Started(MatchPush, frozen=True):
    """The race has started, from this board."""

    board: Board
    starts_at: Time
    ends_at: Time | None
    ahead: Ahead = UNSET


class Progress(MatchPush, frozen=True):
    """What has changed in the race. Past 16 players a racer is shown the leaders and neighbours."""

    players: Annotated[list[Player], about("The rows that have changed, in order of place.")]
    whole: Annotated[bool, about("Whether these are all the rows shown: drop any others.")]
    total: int
    ends_at: Time | None
    idle_at: Annotated[Time, state.IDLE_AT] | UnsetType = UNSET
    teams: state.Teams = UNSET
    won_at: Annotated[Time, state.WON_AT] | UnsetType = UNSET


class Action(Struct, frozen=True):
    """A player's action number `n`: a gesture has `moves` and `drawn`, and an undo has `board`."""

    player: str
    n: int
    at: Time
    moves: list[str] | UnsetType = UNSET
    drawn: str | UnsetType | None = UNSET
    board: Board | UnsetType = UNSET


class Moved(MatchPush, frozen=True):
    """For spectators: what the followed players did, in order."""

    actions: list[Action]


class Audience(MatchPush, frozen=True):
    """The number of spectators changed."""

    spectators: int


class Chat(MatchPush, frozen=True):
    """Somebody said something."""

    player: str
    name: str
    text: str
    at: Time


class Finished(MatchPush, frozen=True):
    """The race is over."""

    standings: Annotated[list[Player], about("Every player, in order of place.")]
    seed: Annotated[str | None, about("Null while a daily deal is closed.")]
    par: state.Par
    reason: Reason
    started: Annotated[bool, about("False if it ended in the lobby or the countdown.")]
    outcome: state.Outcome
    lopsided: state.Lopsided
    teams: state.Teams = UNSET


class Par(MatchPush, frozen=True):
    """The solver ended after the race did."""

    par: state.Par
    proven: Proven


class Rematch(MatchPush, frozen=True):
    """There is a `next` match: join or watch it to come along."""

    next: str


class NextRace(MatchPush, frozen=True):
    """The match after this one has changed. It is null once the receiver may not have it."""

    next_race: state.Upcoming | None


class May(MatchPush, frozen=True):
    """What the receiver may do has changed."""

    may: state.May
    may_for: state.MayFor
    stand_in: state.StandIn


class Notice(MatchPush, frozen=True):
    """Something was done to the receiver that they should be told of."""

    notice: state.Sentence


class Removed(MatchPush, frozen=True):
    """The host removed this player."""


class Replaced(MatchPush, frozen=True):
    """A newer connection has the seat. Join again to take it back."""


class Resync(MatchPush, frozen=True):
    """What was sent may be out of date: join or watch again."""
