"""Makes the first events of a new match from its spec. Pure, so that a worker can do it."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from engine.party.table import row_id
from engine.race import (
    Entrant,
    Event,
    MatchPolicy,
    Origin,
    Race,
    RaceLimits,
    Seat,
    Settings,
    advance,
    begin,
    catch_up,
    ranked,
)
from engine.race.commands import (
    AddScripted,
    AllowHints,
    AssignTeams,
    Await,
    Command,
    Lock,
    NameHosts,
    SetGoals,
    Start,
)
from engine.race.decide.host import SERVER
from engine.race.events import REVISION, Created, Handicap, Membership
from engine.race.handicaps import carried_over
from engine.race.settings import DAY, milliseconds
from race_server.matches.match_log import MATCH_LOG
from race_server.solving.searches import bot_script

_BOT_NAMES = {1: "Snail", 2: "Tortoise", 3: "Hare", 4: "Fox", 5: "Cheetah"}


class Handicaps(NamedTuple):
    """The goals that a match starts with, by `row_id`, and the flags of `Handicapped`."""

    goals: Mapping[str, int] = {}
    evened: bool = False
    lopsided: bool = False


class MatchSpec(NamedTuple):
    """All that a new match is made from. With `played`, its scripts are stored as a finished race.

    `at` fixes the time of creation, as when an attempt at the daily deal must fall on its day.
    `teams` has the teams that players keep from the match before, by their `row_id`.
    """

    host: str
    seed: str
    settings: Settings
    origin: Origin = Origin()
    seed_chosen: bool = False
    proven: bool | None = True
    bots: Sequence[int] = ()
    scripted: Sequence[Entrant] = ()
    played: bool = False
    at: int | None = None
    policy: MatchPolicy = MatchPolicy()
    party: str | None = None
    hosts: tuple[str, ...] = ()
    locked: bool = False
    awaited: Sequence[str] = ()
    teams: Mapping[str, int] = {}
    handicaps: Handicaps = Handicaps()
    hints_for: Collection[str] = ()


def initial_entries(spec: MatchSpec, code: str, now: int, limits: RaceLimits) -> list[bytes]:
    at = max(0, now - longest_script(spec.scripted)) if spec.played else spec.at or now
    created = Created(
        at,
        code,
        spec.host,
        spec.seed,
        spec.settings,
        spec.origin,
        spec.seed_chosen,
        spec.proven,
        None,
        REVISION,
        spec.policy,
        spec.party,
    )
    entrants = list(spec.scripted)
    for number, level in enumerate(spec.bots):
        entrants.append(bot(spec.seed, level, f"{code}/{number}", [who.name for who in entrants]))
    arranger = SERVER if spec.policy.solo else spec.host
    commands: list[Command] = [seating(arranger, who) for who in entrants]
    commands += [NameHosts(spec.hosts), Await(tuple(spec.awaited))]
    ids = {row_id(who.player, who.name, who.kind, True): who.player for who in entrants}
    own_goals, evened, lopsided = spec.handicaps
    if own_goals or lopsided:
        goals = tuple(Handicap(ids.get(row, row), goal) for row, goal in own_goals.items())
        commands.append(SetGoals(arranger, goals, evened, lopsided))
    if spec.teams:
        members = tuple(Membership(ids.get(row, row), team) for row, team in spec.teams.items())
        commands.append(AssignTeams(spec.host, members))
    commands += (AllowHints(spec.host, x) for x in spec.awaited if x in spec.hints_for)
    if spec.locked:
        commands.append(Lock(spec.host))
    if spec.played:
        commands.append(Start(spec.host))
    race, events = begin(created), list[Event]([created])
    for command in commands:
        race, caused = advance(race, command, at, limits)
        events += caused
    if spec.played:
        events += catch_up(race, at + milliseconds(DAY))[1]
    return [MATCH_LOG.encode(event) for event in events]


def seating(host: str, who: Entrant) -> AddScripted:
    return AddScripted(host, who.player, who.name, who.kind, who.level, who.script or ())


def bot(seed: str, level: int, key: str, names_taken: Sequence[str]) -> Entrant:
    """The same key gives the same bot, so that a request sent twice seats one."""
    name = bot_name(level, names_taken)
    return Entrant(scripted_id("bot", key), name, "bot", level, bot_script(seed, level, key))


def bot_name(level: int, names_taken: Sequence[str]) -> str:
    names = (_BOT_NAMES[level] + f" {number}" * (number > 1) for number in count(1))
    return next(name for name in names if name not in names_taken)


def ghosts_of(race: Race, most: int) -> list[Entrant]:
    """Ghosts of a race's best players, leaving out any who made no move."""
    seats = [seat for seat in ranked(race) if seat.run.n][: max(0, most)]
    return [ghost_of(race, seat) for seat in seats]


def ghost_of(race: Race, seat: Seat) -> Entrant:
    player, who = ghost_id(race.info.match, seat.number), seat.who
    return Entrant(player, who.name, "ghost", who.level, tuple(seat.run.steps()))


def goals_of_ghosts(race: Race, settings: Settings) -> dict[str, int]:
    """A ghost keeps its handicap, since its game ends there. `settings` are the new race's."""
    info = race.info
    seats = (seat for seat in race.seats.values() if seat.who.player in info.goals)
    goals = {ghost_id(info.match, seat.number): seat.goal for seat in seats if seat.run.n}
    return carried_over(goals, info.settings, settings, evened=False)


def ghost_id(match: str, seat: int) -> str:
    """A ghost's id follows from its match and seat, so an erasure can find a player's ghosts."""
    return scripted_id("ghost", f"{match}/{seat}")


def scripted_id(kind: str, key: str) -> str:
    """A person's id has no hyphen, so no token can stand for one of these."""
    return f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def longest_script(entrants: Iterable[Entrant]) -> int:
    return max((who.script[-1][0] for who in entrants if who.script), default=0)
