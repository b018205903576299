"""Turns what a host asks for into the `MatchSpec` of a new race, a ghost race or a rematch."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.game import CARDS_IN_GAME, NotationError, normalise_seed
from engine.race import Entrant, MatchPolicy, Origin, Race, RaceLimits, Settings, Step
from engine.race.settings import DAY, RankBy
from engine.refusal import Refusal
from race_server.matches.initial_events import (
    Handicaps,
    MatchSpec,
    ghosts_of,
    goals_of_ghosts,
    longest_script,
    scripted_id,
)
from race_server.solving.solver import Solver


def checked_seed(seed: str) -> str:
    if not seed.strip():
        raise Refusal("bad_request", "empty_seed", "the seed is empty")
    try:
        return normalise_seed(seed)
    except NotationError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None


async def new_race(
    solver: Solver, host: str, settings: Settings, seed: str | None, bots: Sequence[int]
) -> MatchSpec:
    if seed is None:
        return MatchSpec(host, await solver.fresh_seed(), settings, bots=bots)
    return MatchSpec(host, checked_seed(seed), settings, seed_chosen=True, proven=None, bots=bots)


def against_ghosts(spec: MatchSpec, source: str | None, ghosts: Sequence[Entrant]) -> MatchSpec:
    """The race links to `source`, the match of its ghosts. That may be private, so this one is."""
    origin, policy = Origin("ghost", source), MatchPolicy(always_private=True)
    return spec._replace(origin=origin, policy=policy, seed_chosen=True, scripted=ghosts)


def ghost_race(
    raced: Race, host: str, changes: Mapping[str, Any], bots: Sequence[int], limits: RaceLimits
) -> MatchSpec:
    info = raced.info
    ghosts = ghosts_of(raced, limits.scripted_players - len(bots))
    if not ghosts:
        raise Refusal(
            "bad_request", "no_ghosts", "nobody made a move in that match, so it has no ghosts"
        )
    # Long enough for the slowest ghost, and for someone a little slower.
    time_limit = min(DAY, max(Settings().time_limit, longest_script(ghosts) // 800))
    same = Settings(goal=info.settings.goal, rank_by=info.settings.rank_by)
    settings = same._replace(**{"time_limit": time_limit, **changes}).checked()
    goals, seated = goals_of_ghosts(raced, settings), {who.player for who in ghosts}
    handicaps = Handicaps({ghost: goal for ghost, goal in goals.items() if ghost in seated})
    spec = MatchSpec(host, info.deal.seed, settings, proven=info.proven, bots=bots)
    return against_ghosts(spec._replace(handicaps=handicaps), info.match, ghosts)


class KeptGame(NamedTuple):
    name: str
    steps: Sequence[Step]
    goal: int | None = None


def kept_games(
    host: str, seed: str, goal: int | None, rank_by: RankBy, runs: Sequence[KeptGame], own: bool
) -> MatchSpec:
    """Stores games that were played offline. Only the host's `own`, the first, is on a profile."""
    entrants = [
        Entrant(scripted_id("ghost", secrets.token_hex()), name, "ghost", None, tuple(steps))
        for name, steps, _ in runs
    ]
    if own:
        entrants[0] = entrants[0]._replace(player=host, kind="person")
    settings = Settings(0, DAY, goal=CARDS_IN_GAME if goal is None else goal, rank_by=rank_by)
    goals = {x.player: run.goal for x, run in zip(entrants, runs, strict=True) if run.goal}
    spec = MatchSpec(host, checked_seed(seed), settings.checked(), Origin("practice"), True, None)
    return spec._replace(scripted=entrants, played=True, handicaps=Handicaps(goals))


def bot_levels(race: Race) -> tuple[int, ...]:
    seated = (seat.who for seat in race.seats.values() if not seat.removed)
    return tuple(who.level for who in seated if who.kind == "bot" and who.level)


async def rematch(solver: Solver, last: Race, host: str) -> MatchSpec:
    """The same settings and bots on a new deal; against ghosts, another try at the same deal."""
    info = last.info
    bots = bot_levels(last)
    if info.origin.kind == "ghost":
        ghosts = [x.who for x in last.seats.values() if x.who.kind == "ghost" and not x.removed]
        spec = MatchSpec(host, info.deal.seed, info.settings, proven=info.proven, bots=bots)
        return against_ghosts(spec, info.origin.ref, ghosts)
    settings = Settings() if info.origin.kind == "practice" else info.settings
    return await new_race(solver, host, settings, None, bots)
