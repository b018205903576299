"""The answers to the requests in `requests`, and the error that any request can get."""

from typing import Annotated, Literal, Self

from msgspec import UNSET, Struct, UnsetType

from engine.refusal import Refusal, RefusalCode
from race_server.protocol.base import Reply, about, one_of
from race_server.protocol.reviews import RaceReview
from race_server.protocol.state import (
    IDLE_AT,
    WON_AT,
    Ahead,
    Allowance,
    AutoStartAt,
    Awaited,
    Board,
    ChatLine,
    Gestures,
    Lopsided,
    May,
    MayFor,
    Origin,
    Outcome,
    Owner,
    Pace,
    Par,
    Phase,
    Player,
    Proven,
    RankBy,
    Reason,
    Settings,
    StandIn,
    Teams,
    Time,
    Upcoming,
    Values,
    WaitingFor,
)


class Ok(Reply):
    """Done, with nothing to tell."""


class Error(Struct, tag="error", kw_only=True):
    """A refusal. That of a `move` or an `undo` adds the seat as it stands, to go back to."""

    id: Annotated[int | None, about("The request's, or null if it could not be read.")]
    code: Annotated[str, one_of(RefusalCode)]
    message: Annotated[str, about("Written for the player.")]
    key: Annotated[str, about("Names the exact cause, and so the `message`.")]
    values: Values
    retry_after: Annotated[int, about("Milliseconds to wait, if rate limited.")] | UnsetType = UNSET
    n: int | UnsetType = UNSET
    board: Board | UnsetType | None = UNSET
    gestures: Gestures | UnsetType = UNSET
    can_undo: bool | UnsetType = UNSET
    ahead: Ahead = UNSET

    @classmethod
    def of(cls, refusal: Refusal, number: int | None = None) -> Self:
        return cls(
            id=number,
            code=refusal.code,
            message=refusal.message,
            key=refusal.key,
            values=dict(refusal.values),
        )


class Welcome(Reply):
    """Who the connection is. `token` is the whole identity, and `player` the public id."""

    player: str
    token: str
    name: Annotated[str, about("As the server cleaned it.")]
    now: Time
    url: Annotated[str | None, about("The address for invite links, if a better one is known.")]
    place: Annotated[
        Literal["tunnel", "operator"] | None,
        about("On a shared server: it came through the tunnel, or is at the server's computer."),
    ]


class Pong(Reply):
    """The server's time, and whether this node is `cut_off` from its store."""

    now: Time
    cut_off: bool


class PublicRace(Struct, frozen=True):
    """A race that anyone may find."""

    match: str
    phase: Phase
    host_name: str
    total: int
    goal: int
    locked: bool
    created_at: Time
    # The default reads the rows of the public list that format 1 stored.
    appeal: Annotated[int, about("People still racing; 0 if sealed, or without a rival.")] = 0
    ranked: bool = False
    rank_by: RankBy = "time"


class PublicRaces(Reply):
    """The public races that have not finished."""

    races: list[PublicRace]


class Created(Reply):
    """A new match, and the code of its series if it is a first round."""

    match: str
    commitment: str
    party: Annotated[str | None, about("Null for a daily deal.")]
    series: str | UnsetType = UNSET


class MatchCode(Reply):
    """The match to go to."""

    match: str


class MatchState(Reply, kw_only=True):
    """A match as one viewer sees it. The finish adds `standings`, `outcome` and so on."""

    match: str
    phase: Phase
    now: Time
    total: Annotated[int, about("How many players there are.")]
    host: Annotated[str, about("A player's id, or empty in a race without a host.")]
    locked: bool
    settings: Settings
    proven: Proven
    players: Annotated[list[Player], about("In order of place: all up to 128, else a part.")]
    commitment: Annotated[str, about("The SHA-256 of the seed.")]
    seed_chosen: Annotated[bool, about("Whether someone could know the deal.")]
    origin: Origin
    starts_at: Time | None
    ends_at: Time | None
    chat: Annotated[list[ChatLine], about("The last 50 lines.")]
    rematch: Annotated[str | None, about("The later current match, if the viewer may have it.")]
    spectators: int
    standings: list[Player] | UnsetType = UNSET
    seed: str | UnsetType | None = UNSET
    par: Par | UnsetType = UNSET
    reason: Reason | UnsetType = UNSET
    outcome: Outcome | UnsetType = UNSET
    party: Annotated[str | None, about("Null for a guest, and in a race played alone.")]
    tournament: Annotated[str | None, about("In a heat, except for a guest.")]
    owner: Owner
    cohosts: tuple[str, ...]
    waiting_for: WaitingFor
    auto_start_at: AutoStartAt
    idle_at: Annotated[Time | None, IDLE_AT]
    won_at: Annotated[Time | None, WON_AT]
    allowance: Annotated[Allowance | None, about("Null where wasted moves cost no time.")]
    lopsided: Lopsided
    awaited: list[Awaited]
    may: May
    may_for: MayFor
    stand_in: StandIn
    next_race: Annotated[Upcoming | None, about("How the match in `rematch` stands.")]
    posted_in: Annotated[str | None, about("For a member: the party that posted this deal.")]
    delayed_until: Annotated[
        Time | None, about("After the finish, when spectators are shown it. Null once they are.")
    ]
    teams: Teams = UNSET


class Looked(MatchState, kw_only=True):
    """A match seen from outside, and whether the viewer has a seat in it."""

    seated: bool


class Joined(MatchState, kw_only=True):
    """A match and the player's own seat, which has no `board` before the start."""

    you: Player
    n: Annotated[int, about("The number of the seat's last accepted action.")]
    board: Board | None
    gestures: Gestures
    can_undo: bool
    ahead: Ahead = UNSET


class Watched(MatchState, kw_only=True):
    """A match and the followed boards. A player who is not in `boards` starts from `opening`."""

    opening: Board | None
    boards: Annotated[dict[str, Board], about("By player id.")]
    followed: list[Player]
    history: Annotated[dict[str, Pace], about("By player id.")]


class Played(Reply):
    """Action `n` is stored. `drawn` is the card that a draw turned."""

    n: int
    drawn: str | None
    ahead: Ahead = UNSET


class Undone(Reply):
    """Action `n` is stored, and took the seat back to `board`."""

    n: int
    board: Board
    ahead: Ahead = UNSET


class Rewound(Reply):
    """The way back is stored. This is the seat as it now stands."""

    n: int
    board: Board
    gestures: Gestures
    ahead: Ahead = UNSET


class RecordPage(Reply):
    """The next lines of a record, and the `cursor` to ask for more with: null after the last."""

    text: str
    cursor: str | None


class Reviewed(Reply):
    """The review of a finished race."""

    review: RaceReview


class Dealt(Reply):
    """A deal to play alone."""

    seed: str
    par: Par


class Plan(Reply):
    """Moves that end with a draw or with more cards home. Empty if the solver sees none."""

    moves: list[str]
    lost: Annotated[bool, about("The solver finds no win from here, and `rewind` is open.")] = False
