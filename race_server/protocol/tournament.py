"""The requests, replies and pushes of a tournament: heats in rounds, down to a final."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from race_server.protocol.base import Push, Reply, ReplyT_co, Request, about, one_of
from race_server.protocol.replies import Ok
from race_server.protocol.requests import Key, LanguageTag, Level, PlayerId, WithSettings
from race_server.protocol.state import Outcome, Sentence, Settings, Time

TournamentPhase = Annotated[str, one_of(Literal["signup", "running", "finished"])]
OwnHeat = Annotated[str | None, about("The viewer's current heat, until it has ended.")]
StartsBy = Annotated[Time | None, about("When that heat stops waiting for its players.")]
ToWatch = Annotated[
    str | None, about("For a viewer who has none to race: the unfinished heat with most people.")
]
StartsAt = Annotated[Time | None, about("Null while it waits for the owner to start it.")]
OwnStanding = Annotated[Sentence | None, about("How the viewer stands, if they have entered.")]
May = Annotated[list[str], about("The requests that the viewer may send now, with effect.")]
HeatStatus = Annotated[
    str, one_of(Literal["bye", "waiting", "racing", "raced", "walkover", "empty", "called_off"])
]


class TournamentEntrant(Struct, frozen=True):
    """Someone who has entered. `seed` counts from 1, and is null during sign-up."""

    player: str
    name: str
    level: Annotated[int | None, about("A bot's strength, from 1 to 5.")]
    seed: int | None
    status: Annotated[str, one_of(Literal["in", "out", "withdrawn", "removed"])]
    result: Annotated[Sentence, about("How they stand, or how it ended for them.")]


class Heat(Struct, frozen=True):
    """One race of a round, or a `bye`, which has one player and no match."""

    match: str | None
    players: Annotated[list[str], about("The best seed first.")]
    advance: Annotated[int, about("How many go through. In the final, 1: the winner.")]
    advanced: list[str]
    order: Annotated[list[str], about("Once `over`, best first. The other players forfeited.")]
    over: bool
    bye: bool
    starts_by: Time | None
    starts_at: Annotated[Time | None, about("Once its round has been started.")]
    ended_at: Time | None
    name: Sentence
    status: HeatStatus
    final: bool
    sealed: Annotated[bool, about("Whether its deal stays closed until the round has ended.")]
    stake: Annotated[Sentence, about("Who will go through.")]
    outcome: Annotated[Outcome | None, about("Once it has ended. `winners` go through.")]
    results: Annotated[dict[str, Sentence], about("What it means for each player, by id.")]
    verdict: Annotated[Sentence | None, about("The same for the viewer, once it has ended.")]
    may: Annotated[list[str], about("Of `join`, `watch`, `record` and `rerace`, for its match.")]


class TournamentPlace(Struct, frozen=True):
    """A final place. Those who went out alike share one."""

    player: str
    name: str
    place: int
    round: Annotated[int, about("The last round that they reached, from 1.")]
    result: Sentence


class TournamentState(Reply, kw_only=True):
    """A tournament as anyone with its code sees it."""

    tournament: str
    title: str
    owner: str
    owner_name: str
    phase: TournamentPhase
    now: Time
    version: Annotated[int, about("Differs after each change.")]
    starts_at: StartsAt
    edited_at: Annotated[Time | None, about("When its time or settings last changed.")]
    heat_size: int
    advance: int
    pause: float
    settings: Settings
    announce: bool
    paused: Annotated[bool, about("Whether the owner holds the next round back.")]
    on_hold: Annotated[bool, about("Whether that pause has begun: no heat is open.")]
    cancelled: Annotated[bool, about("Finished without places: called off, or too few came.")]
    entrants: Annotated[list[TournamentEntrant], about("In order of entry, and later of seed.")]
    rounds: list[list[Heat]]
    rounds_planned: Annotated[int, about("How many rounds there will be if nobody forfeits.")]
    round_names: Annotated[list[Sentence], about("One for each of those rounds.")]
    set_aside: Annotated[list[str], about("The matches of heats that were raced again.")]
    format: Sentence
    stage: Annotated[Sentence, about("What is going on now.")]
    outcome: Annotated[Outcome | None, about("Once it has finished. The winner is the champion.")]
    standings: Annotated[list[TournamentPlace], about("Empty until it has finished.")]
    match: OwnHeat
    starts_by: StartsBy
    watch: ToWatch
    standing: OwnStanding
    may: May
    may_for: Annotated[dict[str, list[str]], about("The same, for each entrant to aim them at.")]


class TournamentChanged(Push, frozen=True):
    """For those who follow a tournament: where to be now. `tournament` gives the bracket."""

    tournament: str
    version: int
    phase: TournamentPhase
    round: Annotated[int, about("The latest round, from 1; 0 before the first.")]
    match: OwnHeat
    starts_by: StartsBy
    watch: ToWatch
    title: str
    starts_at: StartsAt
    standing: OwnStanding
    may: May


class TournamentCreated(Reply):
    """The new tournament's code."""

    tournament: str


class OwnTournament(Struct, frozen=True):
    """A tournament that the player owns or has entered."""

    tournament: str
    title: str
    phase: TournamentPhase
    starts_at: Time | None
    entrants: int
    match: OwnHeat
    starts_by: StartsBy


class OwnTournaments(Reply):
    """Up to twenty: those running, then those to come, then those that have finished."""

    tournaments: list[OwnTournament]


class CreateTournament(WithSettings[TournamentCreated]):
    """Open a tournament's sign-up, be its owner, and follow it. The owner is not entered."""

    title: str
    heat_size: int = 4
    advance: Annotated[int | None, about("From each heat. By default half, rounded down.")] = None
    starts_at: Time | None = None
    pause: Annotated[float, about("Seconds for which a round waits for its players.")] = 60
    announce: Annotated[bool, about("Let the server's chat channel hear of it.")] = False
    language: LanguageTag = "en"
    key: Key | None = None


class EditTournament(WithSettings[Ok], kw_only=True):
    """Change the time and the settings before the start, as the owner. What is left out stays."""

    tournament: str
    title: str | UnsetType = UNSET
    heat_size: int | UnsetType = UNSET
    advance: Annotated[int | None, about("Half if null, or with a new heat size.")] | UnsetType = (
        UNSET
    )
    starts_at: Time | UnsetType | None = UNSET
    pause: float | UnsetType = UNSET
    announce: bool | UnsetType = UNSET
    key: Annotated[Key | None, about("Not needed: a repeat changes nothing.")] = None


def terms_given(request: CreateTournament | EditTournament) -> dict[str, Any]:
    """The terms and the race's settings that a request has, by name."""
    names = "title", "heat_size", "advance", "starts_at", "pause", "announce"
    given = {name: x for name in names if (x := getattr(request, name)) is not UNSET}
    return given | request.changes()


class InTournament(Request[ReplyT_co], kw_only=True):
    """A request about the tournament with this code."""

    tournament: str


class Tournament(InTournament[TournamentState]):
    """Read a tournament. `follow` true starts its pushes, and false stops them."""

    follow: bool | None = None


class Tournaments(Request[OwnTournaments]):
    """List the tournaments that this player owns or has entered."""


class Enter(InTournament[Ok]):
    """Sign up, and follow the tournament."""


class Withdraw(InTournament[Ok]):
    """Take the entry back, or after the start give up."""


class StartTournament(InTournament[Ok]):
    """Close the sign-up and draw the first round now, as the owner."""


class PauseTournament(InTournament[Ok]):
    """Hold the next round back or let it go, as the owner. Open heats go on."""

    paused: bool = True


class RemoveEntrant(InTournament[Ok]):
    """Take a player or a bot out for good, as the owner."""

    player: PlayerId


class EnterBot(InTournament[Ok]):
    """Enter a bot during sign-up, as the owner."""

    level: Level
    key: Key | None = None


class Rerace(InTournament[Ok]):
    """Have the heat with the code `match` raced again on a new deal, as the owner."""

    match: str


class CancelTournament(InTournament[Ok]):
    """Call the tournament off, with any current heats, as the owner."""
