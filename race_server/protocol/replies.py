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
    """A refusal. That of a `move` or an `undo` adds the seat as it stands, to go back to.

    Act on `key`, which never changes its meaning, and not on `message`, whose wording may change.
    To translate an error, fill your own sentence for its key with its `values`.
    """

    id: Annotated[int | None, about("The request's, or null if it could not be read.")]
    code: Annotated[str, one_of(RefusalCode), about("The kind of failure.")]
    message: Annotated[str, about("Written for the player.")]
    key: Annotated[str, about("Names the exact cause, and so the `message`.")]
    values: Values
    retry_after: Annotated[int, about("Milliseconds to wait, if rate limited.")] | UnsetType = UNSET
    n: Annotated[int, about("The number of the seat's last accepted action.")] | UnsetType = UNSET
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
    """Who the connection is."""

    player: Annotated[str, about("The public id, which is a hash of the token.")]
    token: Annotated[str, about("The whole identity. Keep it secret, and send it next time.")]
    name: Annotated[str, about("As the server cleaned it.")]
    now: Time
    url: Annotated[
        str | None,
        about(
            "The address for invite links, ending in `/`. Null if the one that the client used is"
            " the best known."
        ),
    ]
    place: Annotated[
        Literal["tunnel", "operator"] | None,
        about("On a shared server: it came through the tunnel, or is at the server's computer."),
    ]


class Pong(Reply):
    """The server's time."""

    now: Time
    cut_off: Annotated[bool, about("This node can't reach its store. Another node may.")]


class PublicRace(Struct, frozen=True):
    """A race that anyone may find."""

    match: str
    phase: Phase
    host_name: str
    total: Annotated[int, about("How many players there are.")]
    goal: int
    locked: bool
    created_at: Time
    # The default reads the rows of the public list that format 1 stored.
    appeal: Annotated[
        int,
        about(
            "The people still racing, or 0 if its deal is sealed or it has one player. The front "
            "page features the highest."
        ),
    ] = 0
    ranked: bool = False
    rank_by: RankBy = "time"


class PublicRaces(Reply):
    """The public races that have not finished."""

    races: list[PublicRace]


class Created(Reply):
    """The new match."""

    match: str
    commitment: Annotated[str, about("The SHA-256 of the seed.")]
    party: Annotated[str | None, about("Null for a daily deal.")]
    series: Annotated[str, about("The series' code, if this is its first round.")] | UnsetType = (
        UNSET
    )


class MatchCode(Reply):
    """The match to go to."""

    match: str


class MatchState(Reply, kw_only=True):
    """A match as one viewer sees it.

    The finish adds `standings`, `seed`, `par`, `reason` and `outcome`, as in the `finished` push.
    """

    match: str
    phase: Phase
    now: Time
    total: Annotated[int, about("How many players there are.")]
    host: Annotated[
        str,
        about(
            "Who runs the match now: the owner if connected to it, else a co-host who is, else "
            "the `stand_in`. Empty in a race without a host."
        ),
    ]
    locked: bool
    settings: Settings
    proven: Proven
    players: Annotated[
        list[Player],
        about(
            "In order of place, which before the start is the order of joining. Past 128 players "
            "it has only a part."
        ),
    ]
    commitment: Annotated[str, about("The SHA-256 of the seed.")]
    seed_chosen: Annotated[bool, about("Whether someone could know the deal.")]
    origin: Origin
    starts_at: Annotated[
        Time | None, about("Null until it is known, and in a match that never started.")
    ]
    ends_at: Annotated[Time | None, about("Null until it is known. `grace` brings it forward.")]
    chat: Annotated[list[ChatLine], about("The last 50 lines.")]
    rematch: Annotated[str | None, about("The later current match, if the viewer may have it.")]
    spectators: Annotated[int, about("How many are watching.")]
    standings: list[Player] | UnsetType = UNSET
    seed: str | UnsetType | None = UNSET
    par: Par | UnsetType = UNSET
    reason: Reason | UnsetType = UNSET
    outcome: Outcome | UnsetType = UNSET
    party: Annotated[
        str | None, about("The party's code. Null for a guest, and in a race played alone.")
    ]
    tournament: Annotated[str | None, about("In a heat, the tournament's code. Null for a guest.")]
    owner: Owner
    cohosts: tuple[str, ...]
    waiting_for: WaitingFor
    auto_start_at: AutoStartAt
    idle_at: Annotated[Time | None, IDLE_AT]
    won_at: Annotated[Time | None, WON_AT]
    allowance: Annotated[Allowance | None, about("Null where wasted moves cost no time.")]
    lopsided: Lopsided
    awaited: Annotated[
        list[Awaited], about("Those still on the last results. `balance_teams` counts them too.")
    ]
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
    """A match seen from outside."""

    seated: Annotated[bool, about("Whether the viewer has a seat in it.")]


class Joined(MatchState, kw_only=True):
    """A match, and the player's own seat."""

    you: Annotated[Player, about("The player's own row.")]
    n: Annotated[int, about("The number of the seat's last accepted action.")]
    board: Annotated[Board | None, about("Null before the start.")]
    gestures: Gestures
    can_undo: bool
    ahead: Ahead = UNSET


class Watched(MatchState, kw_only=True):
    """A match, and the followed boards."""

    opening: Annotated[
        Board | None,
        about("Null before the start. A followed player who is not in `boards` starts from it."),
    ]
    boards: Annotated[dict[str, Board], about("By player id.")]
    followed: Annotated[list[Player], about("The rows of the followed players.")]
    history: Annotated[
        dict[str, Pace],
        about(
            "By player id, the milliseconds since the start and the cards home at each change. "
            "Past 1,000 actions it has the new highs and the latest count."
        ),
    ]


class Played(Reply):
    """Action `n` is stored."""

    n: int
    drawn: Annotated[str | None, about("The card that a draw turned.")]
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
    """The next lines of the record."""

    text: str
    cursor: Annotated[str | None, about("Ask again with it for more. Null after the last page.")]


class Reviewed(Reply):
    """The review of a finished race."""

    review: RaceReview


class Dealt(Reply):
    """A deal to play alone."""

    seed: str
    par: Par


class Plan(Reply):
    """What to play."""

    moves: Annotated[
        list[str],
        about("They end with a draw or with more cards home. Empty if the solver sees none."),
    ]
    lost: Annotated[bool, about("The solver finds no win from here, and `rewind` is open.")] = False
