"""The requests, replies and pushes of a tournament: heats in rounds, down to a final."""

from typing import Annotated, Literal

from msgspec import Struct

from race_server.protocol.base import Push, Reply, ReplyT_co, Request, about, one_of
from race_server.protocol.replies import Ok
from race_server.protocol.requests import Key, Level, PlayerId, WithSettings
from race_server.protocol.state import Settings, Time

TournamentPhase = Annotated[str, one_of(Literal["signup", "running", "finished"])]
OwnHeat = Annotated[str | None, about("The viewer's heat in hand, until it has ended.")]
StartsBy = Annotated[Time | None, about("When that heat stops waiting for its players.")]
ToWatch = Annotated[str | None, about("An unfinished heat, for a viewer who has none to race.")]


class TournamentEntrant(Struct, frozen=True):
    """Someone who has entered. `seed` counts from 1, and is null during sign-up."""

    player: str
    name: str
    level: Annotated[int | None, about("A bot's strength, from 1 to 5.")]
    seed: int | None
    status: Annotated[str, one_of(Literal["in", "out", "withdrawn", "removed"])]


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


class TournamentPlace(Struct, frozen=True):
    """A final place. Those who went out alike share one."""

    player: str
    name: str
    place: int
    round: Annotated[int, about("The last round that they reached, from 1.")]


class TournamentState(Reply, kw_only=True):
    """A tournament as anyone with its code sees it."""

    tournament: str
    title: str
    owner: str
    owner_name: str
    phase: TournamentPhase
    now: Time
    version: Annotated[int, about("Differs after each change.")]
    starts_at: Annotated[Time | None, about("Null while it waits for the owner to start it.")]
    heat_size: int
    advance: int
    pause: float
    settings: Settings
    announce: bool
    paused: Annotated[bool, about("Whether the owner holds the next round back.")]
    cancelled: Annotated[bool, about("Finished without places: called off, or too few came.")]
    entrants: Annotated[list[TournamentEntrant], about("In order of entry, and later of seed.")]
    rounds: list[list[Heat]]
    rounds_planned: Annotated[int, about("How many rounds there will be if nobody forfeits.")]
    standings: Annotated[list[TournamentPlace], about("Empty until it has finished.")]
    match: OwnHeat
    starts_by: StartsBy
    watch: ToWatch


class TournamentChanged(Push, frozen=True):
    """For those who follow a tournament: where to be now. `tournament` gives the bracket."""

    tournament: str
    version: int
    phase: TournamentPhase
    round: Annotated[int, about("The latest round, from 1; 0 before the first.")]
    match: OwnHeat
    starts_by: StartsBy
    watch: ToWatch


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


class OwnTournaments(Reply):
    """Up to twenty: those running, then those to come, then those that have finished."""

    tournaments: list[OwnTournament]


class CreateTournament(WithSettings[TournamentCreated]):
    """Open a tournament's sign-up, be its owner, and follow it. The owner is not entered."""

    title: str
    heat_size: int = 4
    advance: Annotated[int | None, about("From each heat. By default half, rounded down.")] = None
    starts_at: Time | None = None
    pause: Annotated[float, about("Seconds for which each heat waits for its players.")] = 60
    announce: Annotated[bool, about("Let the server's chat channel hear of it.")] = False
    key: Key | None = None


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
    """Hold the next round back or let it go, as the owner. Heats in hand go on."""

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
    """Call the tournament off, with any heats in hand, as the owner."""
