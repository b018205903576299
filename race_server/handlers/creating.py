"""The requests that make a new match."""

import asyncio
from collections.abc import Awaitable, Callable

from msgspec import UNSET

from engine.game import commitment
from engine.race import Race, Refusal, Settings, view
from engine.race.decide_host import require_private_ghosts
from race_server.club.days import read_day
from race_server.handlers.context import RequestContext
from race_server.handlers.heats import revealed_if_due
from race_server.handlers.lobby import key_or_new
from race_server.handlers.party import checked_title
from race_server.handlers.routes import handles
from race_server.matches.initial_events import MatchSpec
from race_server.modes import daily, specs
from race_server.modes import party as parties
from race_server.protocol import replies, requests

_DEAL_CHOICES = ("seed", "ghosts", "daily", "day", "rounds")


@handles(requests.Create)
async def create(context: RequestContext, request: requests.Create) -> replies.Created:
    node, bots, changes = context.node, request.bots or (), request.changes()
    settings = Settings(**changes).checked()
    key, title = key_or_new(request.key), checked_title(context, request.title or "") or None
    _require_few_rivals(context, len(bots))
    _require_one_deal(request)
    if request.ghosts or request.day:
        require_private_ghosts(settings)

    async def spec() -> MatchSpec:
        if request.day is not None:
            return await daily.past_day(node, read_day(request.day), context.player, settings, bots)
        if request.ghosts is not None:
            raced = await open_match(context, request.ghosts)
            # Writing long games out as scripts is slow, and a thread shares the time with the loop.
            terms = raced, context.player, changes, bots, node.limits.race
            return await asyncio.to_thread(specs.ghost_race, *terms)
        return await specs.new_race(node.solver, context.player, settings, request.seed, bots)

    async def spec_with_party() -> MatchSpec:
        first, owner = await spec(), context.player
        party = await parties.found(
            node, f"{owner}/{key}", owner, context.name, title=title, rounds=request.rounds
        )
        return parties.for_party(first, party, party.series, awaited=[owner])

    if request.daily:
        if bots:
            raise Refusal("bad_request", "the daily deal is played alone: give no bots")
        context.spend_on_new_match()
        race = await daily.attempt(node, context.player, settings.countdown, key)
    else:
        race = await _create(context, "create", key, spec_with_party)
        await parties.party_of(node, race)
    table = race.table
    series = table.origin.ref if request.rounds else None
    return replies.Created(table.match, commitment(table.deal.seed), series or UNSET, table.party)


def _require_one_deal(request: requests.Create) -> None:
    given = [name for name in _DEAL_CHOICES if getattr(request, name) not in (None, False)]
    if len(given) > 1:
        raise Refusal("bad_request", f"{given[0]} and {given[1]} each choose the deal: give one")


@handles(requests.Keep)
async def keep(context: RequestContext, request: requests.Keep) -> replies.MatchCode:
    _require_few_rivals(context, len(request.runs))

    async def spec() -> MatchSpec:
        runs = [(context.checked_name(run.name), run.steps) for run in request.runs]
        return specs.kept_games(context.player, request.seed, request.goal, runs, request.own)

    race = await _create(context, "keep", request.key, spec)
    await context.node.recorder.record([race])
    return replies.MatchCode(race.table.match)


async def open_match(context: RequestContext, code: str) -> Race:
    """A match whose deal and moves are no secret any more."""
    race = await revealed_if_due(context, await context.ask(code))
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
