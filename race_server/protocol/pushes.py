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
    """The players, who is connected, the host, the lock, the settings or `proven` changed.

    Sent to everyone in the match.

    Its fields replace those of the match's state.
    """

    players: Annotated[
        list[Player],
        about(
            "These replace all rows. Past 128 players, they are the leaders and the receiver's "
            "neighbours."
        ),
    ]
    total: Annotated[int, about("How many players there are.")]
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
    """The start is fixed.

    Sent to everyone in the match.
    """

    starts_at: Time


class Started(MatchPush, frozen=True):
    """The race has started, from this board.

    Sent to everyone in the match.
    """

    board: Board
    starts_at: Time
    ends_at: Time | None
    ahead: Ahead = UNSET


class Progress(MatchPush, frozen=True):
    """What has changed in the race.

    Sent to everyone in the match.

    Put each row in place of the one that you have for its `player`, and sort by `place`. The other
    fields come every time.

    A racer is shown every row up to 16 players. Past that they get the first five, and at most six
    more with their own among them. A spectator is shown every row up to 48 players, and past that
    the first 24 and the followed.

    A node with up to 50 players in play pushes each move as soon as it is stored. A busier one
    merges moves, and pushes each within 140 ms.
    """

    players: Annotated[
        list[Player], about("The rows that have changed, each in full, in order of place.")
    ]
    whole: Annotated[bool, about("Whether these are all the rows shown: drop any others.")]
    total: Annotated[int, about("How many players there are.")]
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
    """What the followed players did, in order.

    Sent to spectators.
    """

    actions: list[Action]


class Audience(MatchPush, frozen=True):
    """The number of spectators changed.

    Sent to everyone in the match.
    """

    spectators: int


class Chat(MatchPush, frozen=True):
    """Somebody said something.

    Sent to everyone who may hear the line.
    """

    player: str
    name: str
    text: str
    at: Time


class Finished(MatchPush, frozen=True):
    """The race is over.

    Sent to everyone in the match.
    """

    standings: Annotated[
        list[Player], about("Every player, in order of place. Equal results share a place.")
    ]
    seed: Annotated[str | None, about("Null while others can still play the deal.")]
    par: state.Par
    reason: Reason
    started: Annotated[bool, about("False if it ended in the lobby or the countdown.")]
    outcome: state.Outcome
    lopsided: state.Lopsided
    teams: state.Teams = UNSET


class Par(MatchPush, frozen=True):
    """The solver ended after the race did.

    Sent to everyone in the match.
    """

    par: state.Par
    proven: Proven


class Rematch(MatchPush, frozen=True):
    """There is a next match: join or watch it to come along.

    Sent to everyone in the match who may have the next one.
    """

    next: Annotated[str, about("Its code.")]


class NextRace(MatchPush, frozen=True):
    """The party's current match changed its phase or its time of start.

    Sent to those who are still on an earlier match.
    """

    next_race: Annotated[
        state.Upcoming | None, about("Null once the receiver may not have that match.")
    ]


class May(MatchPush, frozen=True):
    """What the receiver may do has changed.

    Sent to one player.

    A change that comes from the clock, a tournament or another node is pushed within a second.
    """

    may: state.May
    may_for: state.MayFor
    stand_in: state.StandIn


class Notice(MatchPush, frozen=True):
    """Something that the receiver should be told.

    Sent to one player.

    It comes when they are muted or unmuted, their lines are deleted, their goal changes, or new
    terms make them unready.
    """

    notice: state.Sentence


class Removed(MatchPush, frozen=True):
    """The host removed this player, or they are out of the tournament whose heat this is.

    Sent to one player.
    """


class Replaced(MatchPush, frozen=True):
    """A newer connection has the seat. Join again to take it back.

    Sent to one connection.
    """


class Resync(MatchPush, frozen=True):
    """What was sent may be out of date: `join` or `watch` again.

    Sent to anyone in the match.
    """
