"""The parts of a match that several replies and pushes share."""

from typing import Annotated, Self, get_type_hints

from msgspec import Meta, Struct, UnsetType, structs

from engine import game, outcome, sentences
from engine.race import events, form, settings, state
from race_server.protocol.base import about, one_of

Time = Annotated[
    int, Meta(title="time", description="Milliseconds since the epoch, by the server's clock.")
]
Values = Annotated[dict[str, sentences.Value], about("What fills the gaps in the sentence.")]
Elapsed = Annotated[int, about("Milliseconds since the start of the race.")]
Phase = Annotated[str, one_of(state.Phase)]
Kind = Annotated[str, one_of(events.Kind)]
Status = Annotated[str, one_of(events.Status)]
Ended = Annotated[str, one_of(events.Ended)]
Form = Annotated[str, one_of(form.Form)]
Reason = Annotated[
    str,
    one_of(events.Reason),
    about("`idle` if a player ended it because the rest were, `host` for any other early end."),
]
OriginKind = Annotated[str, one_of(get_type_hints(events.Origin)["kind"])]
Proven = Annotated[bool | None, about("Whether the deal can be won; null if that is not known.")]
Par = Annotated[int | None, about("The number of moves in the solver's win, if it found one.")]
Gestures = Annotated[list[list[str]], about("The moves of each gesture not undone, oldest first.")]
Ahead = (
    Annotated[
        list[str],
        about(
            "The stock's next three cards, first to be drawn first. Only a racer under free "
            "undo gets them, who could draw and undo anyway, and never in a race for the "
            "fewest moves. Show none before it is drawn."
        ),
    ]
    | UnsetType
)
Pace = Annotated[
    list[tuple[int, int]], about("Milliseconds since the start, and cards home, at each change.")
]
Owner = Annotated[str, about("The party's owner. Any `host` but the owner stands in for them.")]
WaitingFor = Annotated[
    tuple[str, ...],
    about("Up to 16 who are there and not ready: seated, or still on the last results."),
]
AutoStartAt = Annotated[Time | None, about("When the lobby stops waiting, once two are ready.")]
Penalty = Annotated[int, about("Milliseconds added to the time for wasted moves.")]
RankBy = Annotated[str, one_of(settings.RankBy)]
Lopsided = Annotated[
    bool,
    about(
        "True after a lopsided race, and in its rematch's lobby until the host changes a goal. "
        "Offer `even_out` then."
    ),
]
WON_AT = about(
    "From when nobody can beat the best finisher. A penalty puts it in the future, and a better "
    "finish brings it forward."
)
TeamNumber = Annotated[int | None, about("From 1. Absent in a race without teams.")]
May = Annotated[list[str], about("The requests that this viewer may send now, with effect.")]
MayFor = Annotated[
    dict[str, list[str]], about("By player id, the requests that this viewer may aim at them.")
]
StandIn = Annotated[str | None, about("Who runs the match while the party's hosts are away.")]
IDLE_AT = about("From when a player who is done may `end` the race, unless a racer acts first.")


class Sentence(Struct, frozen=True):
    """Something for a person to read."""

    key: Annotated[str, about("It never changes its meaning, so a client can translate by it.")]
    values: Values
    text: Annotated[str, about("In English, with the values filled in.")]

    @classmethod
    def of(cls, sentence: sentences.Sentence) -> Self:
        return cls(sentence.key, dict(sentence.values), sentence.text)


class Outcome(Struct, frozen=True):
    """Who won a match, a series or a tournament, and why. Every viewer is told the same."""

    winners: Annotated[
        list[str],
        about("Player ids. There may be several, or none. With teams, they are the best players."),
    ]
    winning_teams: Annotated[list[int], about("Team numbers.")]
    headline: Annotated[
        Sentence,
        about('Such as "Ada wins the round". Its `name` or `names` are in the order of `winners`.'),
    ]
    reasons: Annotated[
        list[Sentence],
        about("How it ended and who ended it, why nobody won, and why a tie is in its order."),
    ]

    @classmethod
    def of(cls, decided: outcome.Outcome) -> Self:
        reasons = list(map(Sentence.of, decided.reasons))
        return cls(decided.winners, decided.winning_teams, Sentence.of(decided.headline), reasons)


class Board(Struct, frozen=True):
    """A position. Piles list their cards from the bottom."""

    base: Annotated[str, about("The rank that each foundation starts with.")]
    tableau: list[list[str]]
    cells: Annotated[list[str | None], about("A card or null for each.")]
    foundations: list[list[str]]
    waste: list[str]
    stock: Annotated[int, about("How many cards are left to draw.")]

    @classmethod
    def of(cls, board: game.Board) -> Self:
        return cls(**board.to_json())

    def playable(self) -> game.Board:
        """The engine's board. Raises `NotationError` unless two decks could lie like this."""
        return game.Board.from_json(structs.asdict(self))


class Player(Struct, frozen=True, omit_defaults=True):
    """A row of the lobby or the standings.

    The key of `result` says what the race means for the player:

    | Key | The player |
    |---|---|
    | `result_won`, `result_shared` | won, alone or with others |
    | `result_team_won`, `result_team_shared` | counted for a winning team |
    | `result_first_without_team` | came first, for a team that did not win |
    | `result_uncounted` | joined late, and did not count for their team |
    | `result_finished`, `result_tied` | reached the goal without beating everyone, or alone |
    | `result_resigned`, `result_timed_out`, `result_removed` | did not reach the goal |
    | `result_stopped_by` | was stopped by the player named |
    | `result_stopped_by_host` | was stopped by a host with no seat |
    | `result_stopped_idle`, `result_stopped` | was stopped for being idle, or otherwise |
    | `result_never_started` | was in a race that never started |
    | `result_leads`, `result_shares_lead` | leads a table, without having won it |
    | `result_placed`, `result_no_points` | stands lower in a table |

    A racer's `form` is as of their last action, and tells of no card:

    - `surging`: they have just brought 1/26 of their goal home, and at least three cards, at three
      times their pace so far.
    - `trouble`: they have gained no card in 20 actions, or have full cells and either no gain in 6
      actions or no stock.
    - `closing`: they have 85% of their goal.
    """

    player: str
    name: str
    kind: Kind
    level: Annotated[int | None, about("A bot's strength, from 1 to 5.")]
    ready: bool
    connected: bool
    status: Annotated[
        Status, about("A `stopped` player is `timed_out` here, and a `removed` one `resigned`.")
    ]
    home: Annotated[int, about("Cards on the foundations.")]
    moves: Annotated[int, about("Card moves and draws, undone ones included.")]
    place: int
    time: Annotated[
        int | None, about("Milliseconds from the start to the goal, without `penalty`.")
    ]
    goal: Annotated[int, about("The race's, or the player's own under a handicap.")]
    penalty: Penalty
    ended: Annotated[Ended | None, about("How the player's race ended; absent until then.")] = None
    won: Annotated[bool, about("In the standings, true for a winner. A race may have none.")] = (
        False
    )
    team: TeamNumber = None
    uncounted: Annotated[
        bool, about("In the standings, true for a player who did not count for their team.")
    ] = False
    result: Annotated[Sentence | None, about("After the finish: what it means for them.")] = None
    hints: Annotated[bool, about("A host allows this player hints.")] = False
    helped: Annotated[bool, about("The player has taken a hint, or has been taken back.")] = False
    form: Form | None = None
    form_until: Annotated[Time | None, about("When a surge is over. No push says so.")] = None


class TeamRow(Struct, frozen=True):
    """How a team stands. It covers the whole field, whichever players' rows are sent.

    It keeps to the spectator delay.
    """

    team: int
    place: int
    score: Annotated[float, about("Rivals beaten less rivals lost to, over the root of `size`.")]
    size: Annotated[int, about("How many players count for it.")]
    home: Annotated[float, about("Their mean of cards home.")]
    won: bool
    goal: Annotated[float, about("Their mean goal.")]


Teams = (
    Annotated[list[TeamRow], about("The teams that have players, best first, if there are teams.")]
    | UnsetType
)


class Settings(Struct, frozen=True, omit_defaults=True):
    """A match's race settings. Durations are in seconds."""

    countdown: float
    time_limit: float
    grace: Annotated[float | None, about("Time left to the others once a person finishes.")]
    goal: Annotated[int, about("Cards home to finish, the dealt one included.")]
    undo: Annotated[str, one_of(settings.UndoPolicy)]
    spectator_delay: float
    public: bool
    ranked: Annotated[bool, about("Fixed rules, and ratings at stake. Otherwise it is friendly.")]
    rank_by: RankBy
    teams: Annotated[int | None, about("How many teams there are; absent for none.")] = None


class Allowance(Struct, frozen=True):
    """A player has `moves` free moves, and `per_card` more for each card of their goal."""

    moves: int
    per_card: int
    penalty: Annotated[int, about("Milliseconds added for each further move.")]


class Origin(Struct, frozen=True):
    """Why a match exists."""

    kind: OriginKind
    ref: Annotated[
        str | None,
        about(
            "The raced match, the day, the series or the posted deal. A guest is not told the "
            "series."
        ),
    ]


class ChatLine(Struct, frozen=True):
    """Something that a player or a spectator said."""

    player: str
    name: str
    text: str
    at: Time


class Awaited(Struct, frozen=True):
    """Someone whom a lobby expects, and who has not come in yet."""

    player: str
    team: int | None


class Upcoming(Struct, frozen=True):
    """How the party's latest match stands, for someone who is still on an earlier one."""

    match: str
    phase: Phase
    auto_start_at: AutoStartAt
    starts_at: Time | None
