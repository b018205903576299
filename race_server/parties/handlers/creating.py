"""The requests that make a new match."""

import asyncio
from collections.abc import Awaitable, Callable

from msgspec import UNSET

from engine.game import commitment
from engine.race import Race, Settings
from engine.race.decide.host import require_private_ghosts
from engine.race.settings import require_friendly
from engine.refusal import Refusal
from race_server.club.days import read_day
from race_server.club.pace import nearest_bot_level
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_title, key_or_new
from race_server.gateway.routes import Routes
from race_server.matches import specs
from race_server.matches.initial_events import MatchSpec
from race_server.parties import founding, quick
from race_server.parties.services import PartyServices
from race_server.protocol import club_replies, club_requests, replies, requests

routes = Routes[PartyServices]()

_DEAL_CHOICES = ("seed", "ghosts", "daily", "day", "rounds")


@routes.handles(requests.Create)
async def create(
    services: PartyServices, caller: Caller, request: requests.Create
) -> replies.Created:
    bots, changes = request.bots or (), request.changes()
    settings = Settings().changed(changes).checked()
    key, title = key_or_new(request.key), checked_title(request.title or "") or None
    _require_few_rivals(caller, len(bots))
    _require_one_deal(request)
    if request.daily or (request.seed, request.ghosts, request.day) != (None, None, None):
        require_friendly(settings)
    if request.ghosts or request.day:
        require_private_ghosts(settings)

    async def spec() -> MatchSpec:
        if request.day is not None:
            return await services.daily.past_day(
                read_day(request.day), caller.player, settings, bots
            )
        if request.ghosts is not None:
            # The new race would show its seed to anyone.
            raced = await services.visits.open_match(caller, request.ghosts, to_all=True)
            # Writing long games out as scripts is slow, and a thread shares the time with the loop.
            terms = raced, caller.player, changes, bots, services.limits.race
            return await asyncio.to_thread(specs.ghost_race, *terms)
        return await specs.new_race(services.solver, caller.player, settings, request.seed, bots)

    async def spec_with_party() -> MatchSpec:
        first, owner = await spec(), caller.player
        party = await services.founder.found(
            f"{owner}/{key}",
            owner,
            caller.name,
            title=title,
            rounds=request.rounds,
            language=request.language,
        )
        return founding.for_party(first, party, party.series, awaited=[owner])

    if request.daily:
        if bots:
            raise Refusal(
                "bad_request", "daily_without_bots", "the daily deal is played alone: give no bots"
            )
        caller.spend_on_new_match()
        race = await services.daily.attempt(caller.player, settings.countdown, key)
    else:
        race = await _create(services, caller, "create", key, spec_with_party)
        # This makes the match its new party's current one.
        await services.founder.party_of(race)
    info = race.info
    series = info.origin.ref if request.rounds else None
    return replies.Created(info.match, commitment(info.deal.seed), info.party, series or UNSET)


def _require_one_deal(request: requests.Create) -> None:
    given = [name for name in _DEAL_CHOICES if getattr(request, name) not in (None, False)]
    if len(given) > 1:
        raise Refusal(
            "bad_request",
            "two_deals",
            "{one} and {other} each choose the deal: give one",
            one=given[0],
            other=given[1],
        )


@routes.handles(requests.Keep)
async def keep(
    services: PartyServices, caller: Caller, request: requests.Keep
) -> replies.MatchCode:
    """Stores games that were played elsewhere as one finished match."""
    _require_few_rivals(caller, len(request.runs))

    async def spec() -> MatchSpec:
        runs = [specs.KeptGame(caller.checked_name(x.name), x.steps, x.goal) for x in request.runs]
        return specs.kept_games(
            caller.player, request.seed, request.goal, request.rank_by, runs, request.own
        )

    race = await _create(services, caller, "keep", request.key, spec)
    await services.recorder.record([race])
    return replies.MatchCode(race.info.match)


async def _create(
    services: PartyServices,
    caller: Caller,
    purpose: str,
    key: str | None,
    spec: Callable[[], Awaitable[MatchSpec]],
) -> Race:
    async def counted_spec() -> MatchSpec:
        caller.spend_on_new_match()
        return await spec()

    return await services.creator.create(
        f"{purpose}/{caller.player}/{key_or_new(key)}",
        counted_spec,
        is_ours=lambda race: race.info.creator == caller.player,
    )


def _require_few_rivals(caller: Caller, count: int) -> None:
    if count > (limit := caller.limits.scripted_players):
        raise Refusal(
            "limit", "too_many_bots", "a race takes {most} bots and ghosts at most", most=limit
        )


@routes.handles(club_requests.Quick)
async def quick_race(
    services: PartyServices, caller: Caller, _: club_requests.Quick
) -> club_replies.Pairing:
    career = await (await services.queries.indexes()).career(caller.player)
    race = await quick.next_race(services, caller.player, caller.spend_on_new_match)
    return club_replies.Pairing(
        match=race.info.match,
        offer_bot_after=quick.OFFER_BOT_AFTER,
        bot_level=nearest_bot_level(career.pace),
    )
