"""The requests that make a new match."""

from collections.abc import Awaitable, Callable

from msgspec import UNSET

from engine.game import commitment
from engine.race import Race, Refusal, Settings, decide, view
from engine.race import commands as cmd
from engine.race.decide_host import require_private_ghosts
from race_server.club.days import read_day
from race_server.club.series import Terms
from race_server.handlers.context import RequestContext
from race_server.handlers.lobby import key_or_new
from race_server.handlers.routes import handles
from race_server.matches.initial_events import MatchSpec
from race_server.matches.match_type import MatchAggregate
from race_server.modes import daily, series, specs
from race_server.protocol import replies, requests

_DEAL_CHOICES = ("seed", "ghosts", "daily", "day", "rounds")


@handles(requests.Create)
async def create(context: RequestContext, request: requests.Create) -> replies.Created:
    node, bots, changes = context.node, request.bots or (), request.changes()
    settings = Settings(**changes).checked()
    _require_few_rivals(context, len(bots))
    _require_one_deal(request)
    if request.ghosts or request.day:
        require_private_ghosts(settings)

    async def spec() -> MatchSpec:
        if request.day is not None:
            return await daily.past_day(node, read_day(request.day), context.player, settings, bots)
        if request.ghosts is not None:
            raced = await open_match(context, request.ghosts)
            return specs.ghost_race(raced, context.player, changes, bots, node.limits.race)
        return await specs.new_race(node.solver, context.player, settings, request.seed, bots)

    if request.daily:
        if bots:
            raise Refusal("bad_request", "the daily deal is played alone: give no bots")
        context.spend_on_new_match()
        race = await daily.attempt(
            node, context.player, settings.countdown, key_or_new(request.key)
        )
    elif request.rounds:
        context.spend_on_new_match()
        key = f"{context.player}/{key_or_new(request.key)}"
        terms = Terms(key, context.player, request.rounds, settings, tuple(bots))
        race = await series.begin(node, terms)
    else:
        race = await _create(context, "create", request.key, spec)
    table = race.table
    series_code = table.origin.ref if request.rounds else None
    return replies.Created(table.match, commitment(table.deal.seed), series_code or UNSET)


def _require_one_deal(request: requests.Create) -> None:
    given = [name for name in _DEAL_CHOICES if getattr(request, name) not in (None, False)]
    if len(given) > 1:
        raise Refusal("bad_request", f"{given[0]} and {given[1]} each choose the deal: give one")


@handles(requests.Keep)
async def keep(context: RequestContext, request: requests.Keep) -> replies.MatchCode:
    _require_few_rivals(context, len(request.runs))

    async def spec() -> MatchSpec:
        runs = [(context.checked_name(run.name), run.steps) for run in request.runs]
        return specs.kept_games(context.player, request.seed, request.goal, runs)

    race = await _create(context, "keep", request.key, spec)
    await context.node.recorder.record([race])
    return replies.MatchCode(race.table.match)


@handles(requests.Rematch)
async def rematch(context: RequestContext, request: requests.Rematch) -> replies.MatchCode:
    match = context.match(request.match)
    last = await match.ask()
    if decide(last, cmd.Rematch(context.player, ""), context.node.clock()):
        context.spend_on_new_match()
        following = await _match_after(context, match, last)
        last = await context.ask(match.code, cmd.Rematch(context.player, following.table.match))
    assert last.table.rematch is not None
    return replies.MatchCode(last.table.rematch)


async def _match_after(context: RequestContext, match: MatchAggregate, last: Race) -> Race:
    node, table = context.node, last.table
    session = table.sessions.get(table.host)
    host = table.host if session and node.presence.is_alive(match, session) else context.player
    if table.origin.kind == "series" and not table.imported:
        return await series.after(node, last, host)

    async def spec() -> MatchSpec:
        # However slow this node's clock, or it would not know the match for its own.
        at = max(node.clock(), table.created_at)
        return (await specs.rematch(node.solver, last, host))._replace(at=at)

    return await node.creator.create(
        f"rematch/{match.code}",
        spec,
        is_ours=lambda race: race.table.created_at >= table.created_at,
    )


async def open_match(context: RequestContext, code: str) -> Race:
    """A match whose deal and moves are no secret any more."""
    race = await context.ask(code)
    if closed := view.sight(race, context.player, context.node.clock()).deal:
        raise closed
    return race


async def _create(
    context: RequestContext, purpose: str, key: str | None, spec: Callable[[], Awaitable[MatchSpec]]
) -> Race:
    async def counted_spec() -> MatchSpec:
        context.spend_on_new_match()
        return await spec()

    return await context.node.creator.create(
        f"{purpose}/{context.player}/{key_or_new(key)}",
        counted_spec,
        is_ours=lambda race: race.table.creator == context.player,
    )


def _require_few_rivals(context: RequestContext, count: int) -> None:
    if count > (limit := context.node.limits.scripted_players):
        raise Refusal("limit", f"a race takes {limit} bots and ghosts at most")
