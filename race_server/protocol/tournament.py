"""The requests, replies and pushes of a tournament: heats in rounds, down to a final.

A tournament, `/t/CODE`, has a sign-up, then rounds of heats, then a final. It runs by itself, with
nobody connected. Each heat is a match without a host, and has no `rematch`, `lock` or `hand_over`.
All heats share one party, which has the tournament's code.

A chat line reaches every heat. While one is racing, only the round's players and the owner can
chat. The owner's `mute` and `kick` take any heat's code, and a kicked entrant is removed. In a
ranked tournament, the owner can't stop a heat or one of its racers between its countdown and its
end.

## The draw

Entrants are seeded by their pace at the start, and equal ones by order of entry. Bots come last.
Each round is drawn afresh from those who are left:

- If they fit in one heat, it is the final.
- In a knockout, the best seeds get byes, so that a power of two is left. The best of the rest meets
  the worst.
- Otherwise there are as few heats as hold them. Players are dealt out by seed, to and fro, so that
  the sizes differ by one at most.

A heat always puts someone out: one with `advance` players or fewer sends all but one through. A tie
goes to the better seed, at the cut and in the final. Final places go by the round reached, and then
by the place in that heat.

## A round

A round's heats open as soon as the last round has ended, and only its own players can `join` one.
All start at the same moment: once everyone is connected to their heat, or within a second of
`starts_by` with those who are. An empty heat is waited for five seconds at least. If the server or
its store was down at `starts_by`, or in the ten seconds before, the whole wait starts again.

After a restart, a round to which nobody has come stays open past `starts_by`, and the first to come
starts the wait again. Only on a server without a tunnel do bots go on alone. A heat's time limit
runs on while the server is down. If it runs out then with all its people still racing, or the
restart kept them all from playing, the heat is raced again. For ten minutes after a tunnel opens or
changes its address, a round waits for all its players, and no heat ends for lack of moves.

A player can still join while the heat runs. One who joins and resigns is ranked by cards home. A
player can be in several tournaments, and no round waits for another's. Names follow `rename` until
the finish.

## When people are missing

- A player who never joins, or is gone at the end without a move or a resignation, is out.
- A heat ends after 20 seconds if all who are left racing lost their connection without a move. It
  ends after two minutes without a move if all have lost their connection or have never moved.
- If those who go through had nobody to beat, it is a walkover.
- If all of a player's rivals leave before the heat starts, a player who has raced in an earlier
  round has the walkover at once, and the heat's match finishes without starting. Anyone else must
  come to the heat. This also decides the final, if only one player is left for it.
- If nobody is left, there is no champion, and the places begin at 2. If nobody came to any heat,
  the tournament is cancelled.
- An entrant who is banned or erased is out, as if they had withdrawn.
- If the owner is banned or erased, a pause ends, and a sign-up without a start time gets one 15
  minutes ahead.

## What stays closed

A round's heats play one deal. Until the last has ended, nobody gets the seed, record, review,
ghosts, challenge or splits. `finished` then has a null `seed`, so `look` again later. Until then,
too, no spectator sees moves later than the delay, or those that a bot plays out at once. A round's
players can't `watch` any of its heats until they are done. A stranger who finds a public heat is
never told the tournament's code.

Anyone else can watch, `spectator_delay` late. Identities are free, so a player can watch under a
second name. To rule that out too, set `spectator_delay` to the time limit.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from race_server.protocol.base import Push, Reply, ReplyT_co, Request, about, one_of
from race_server.protocol.replies import Ok
from race_server.protocol.requests import Key, LanguageTag, Level, PlayerId, WithSettings
from race_server.protocol.state import Outcome, Sentence, Settings, Time
from race_server.protocol.subscriptions import Subscription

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
    advanced: Annotated[list[str], about("Those who went through.")]
    order: Annotated[list[str], about("Once `over`, best first. The other players forfeited.")]
    over: bool
    bye: bool
    starts_by: Annotated[Time | None, about("When it stops waiting for its players.")]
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
    may: Annotated[
        list[str],
        about(
            "Which of `join`, `watch`, `record` and `rerace` the viewer may send for its match. "
            "Read it again when the viewer is done in their own heat."
        ),
    ]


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
    rounds: Annotated[list[list[Heat]], about("The heats of each round drawn so far.")]
    rounds_planned: Annotated[int, about("How many rounds there will be if nobody forfeits.")]
    round_names: Annotated[list[Sentence], about("One for each of those rounds.")]
    set_aside: Annotated[list[str], about("The matches of heats that were raced again.")]
    format: Annotated[Sentence, about("How it is played.")]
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
    """Where the receiver should be now.

    Sent to those who follow the tournament.

    It comes at once when the receiver's `match`, its `starts_by` or the `phase` changes, and
    otherwise once a second at most. It has no bracket: when `version` is new, read that with
    `tournament`.
    """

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
    """Open a tournament's sign-up, be its owner, and follow it.

    Sent by anyone.

    The owner still has to `enter` to play. Here `spectator_delay` is 60 by default, `public` lists
    the heats for spectators, and `teams` is refused. A tournament that waits 90 days for its owner
    is cancelled.
    """

    title: Annotated[str, about("Up to 80 characters.")]
    heat_size: Annotated[int, about("From 2 to 100. 2 is a knockout.")] = 4
    advance: Annotated[
        int | None,
        about(
            "How many of each heat go through: fewer than `heat_size`. By default half, rounded "
            "down."
        ),
    ] = None
    starts_at: Annotated[
        Time | None,
        about(
            "Up to a year ahead. With fewer than two entrants then, it is cancelled. Without it, "
            "the owner starts the tournament."
        ),
    ] = None
    pause: Annotated[
        float,
        about(
            "Seconds for which a round waits for its players, up to a day. Opening hundreds of "
            "heats takes some of them, so give a large field 30 or more."
        ),
    ] = 60
    announce: Annotated[bool, about("Let the server's chat channel hear of it.")] = False
    language: LanguageTag = "en"
    key: Key | None = None


class EditTournament(WithSettings[Ok], kw_only=True):
    """Change any of the terms that `create_tournament` takes, other than `language`.

    Sent by the owner, before the start. What is left out stays.
    """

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
    """Read a tournament.

    Sent by anyone with its code, or with its overlay code.

    Once a connection has read it, its heats name their `tournament` to that connection. Reading
    makes nobody a member of its party. Read by the overlay code, it has no invite and offers
    nothing.
    """

    follow: Annotated[bool | None, about("True starts its pushes, and false stops them.")] = None


class Tournaments(Request[OwnTournaments]):
    """List the tournaments that the asker owns or has entered.

    Sent by anyone.
    """

    subscription: Subscription = None


class Enter(InTournament[Ok]):
    """Sign up, and follow the tournament.

    Sent by anyone with its code.
    """


class Withdraw(InTournament[Ok]):
    """Take the entry back, or after the start forfeit.

    Sent by an entrant.
    """


class StartTournament(InTournament[Ok]):
    """Close the sign-up and draw the first round now. It needs two entrants.

    Sent by the owner.
    """


class PauseTournament(InTournament[Ok]):
    """Hold the next round back. Open heats go on.

    Sent by the owner.
    """

    paused: Annotated[bool, about("False lets the round go.")] = True


class RemoveEntrant(InTournament[Ok]):
    """Take another player or a bot out, also from a running heat. They can't enter again.

    Sent by the owner.
    """

    player: PlayerId


class EnterBot(InTournament[Ok]):
    """Enter a bot.

    Sent by the owner, during sign-up.
    """

    level: Level
    key: Key | None = None


class Rerace(InTournament[Ok]):
    """Have a heat raced again, on a new deal.

    Sent by the owner.

    It takes a heat of the latest round, or of the round before while none of the latest has been
    raced. That later round is then drawn again. It works for an hour after the final too, and no
    push says when that hour has passed. The matches that it sets aside leave `rounds` and are
    voided, except one in which the owner was beaten.
    """

    match: Annotated[str, about("The heat's code.")]


class CancelTournament(InTournament[Ok]):
    """Call the tournament off, with any current heats.

    Sent by the owner.
    """
