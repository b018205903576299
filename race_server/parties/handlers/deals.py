"""Posting a deal for a party's members, playing it, and calling it off."""

import asyncio
import contextlib
from collections.abc import Mapping
from itertools import islice

from engine.party import Party, deals
from engine.party.decide_deals import named_deal
from engine.party.state import MOST_ATTEMPTS, PostedDeal
from engine.race import Entrant, Origin, Race, Settings
from engine.race.commands import SetGoals
from engine.race.decide.host import SERVER
from engine.race.events import Handicap
from engine.race.handicaps import carried_over
from engine.refusal import Refusal
from race_server.club.pace import even_goals
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import key_or_new
from race_server.gateway.routes import Routes
from race_server.matches.attempts import SealedDeal, went_unused
from race_server.matches.initial_events import Handicaps, MatchSpec, ghost_of, seating
from race_server.parties.rights import Rights
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.protocol import deals as protocol
from race_server.protocol.codes import code_from
from race_server.protocol.replies import MatchCode

routes = Routes[PartyServices]()


@routes.handles(protocol.PostDeal)
async def post_deal(
    services: PartyServices, caller: Caller, request: protocol.PostDeal
) -> protocol.DealPosted:
    settings, party = _settings(request), await _party(services, caller, request.party)
    key = f"{party.code}/{caller.player}/{key_or_new(request.key)}"
    code, rights = code_from(services.secret.derive("deal", key)), _rights(caller, party)
    if rights.has_effect(rights.post_deal(code, "", settings, {}, request.closes_at)):
        caller.spend_on_new_match()
        goals = await _goals(services, party, settings, request)
        seed = await services.solver.fresh_seed()
        # With this lease the deal closes on time, even if this node dies as soon as it is posted.
        await services.parties.reserve_lease(party.code)
        plan = rights.post_deal(code, seed, settings, goals, request.closes_at)
        await services.visits.ask_party(party, list(plan.party))
    return protocol.DealPosted(code)


def _settings(request: protocol.PostDeal) -> Settings:
    settings = Settings().changed(request.changes())
    if settings.ranked or settings.public or settings.teams:
        raise Refusal(
            "bad_request",
            "deal_is_friendly",
            "members play a posted deal one by one: it can't be ranked, public or in teams",
        )
    # Both are about others who race at the same time.
    return settings.checked()._replace(grace=None, spectator_delay=0)


async def _goals(
    services: PartyServices, party: Party, settings: Settings, request: protocol.PostDeal
) -> dict[str, int]:
    """The handicaps of the party's latest match carry over, unless the host gives others."""
    goals, evens_out = dict[str, int](), request.even_out
    latest = (await services.visits.visit_party(party)).latest
    if latest and request.goals is None:
        info = latest.info
        own = {player: goal for player, goal in info.goals.items() if player in party.people}
        goals = carried_over(own, info.settings, settings, evened=info.evened)
        evens_out |= info.evened and info.settings.rank_by != settings.rank_by
    if evens_out:
        members = islice((x for x in party.people if party.ties(x).member), MOST_ATTEMPTS)
        careers = await (await services.queries.indexes()).careers(list(members))
        paces = {player: career.pace_for(settings.rank_by) for player, career in careers.items()}
        goals = even_goals(paces, settings.goal)
    return {x: goal for x, goal in (goals | (request.goals or {})).items() if goal != settings.goal}


@routes.handles(protocol.CancelDeal)
async def cancel_deal(
    services: PartyServices, caller: Caller, request: protocol.CancelDeal
) -> None:
    party = await _party(services, caller, request.party)
    plan = _rights(caller, party).cancel_deal(request.deal.strip().upper())
    await services.visits.ask_party(party, list(plan.party))


@routes.handles(protocol.PlayDeal)
async def play_deal(
    services: PartyServices, caller: Caller, request: protocol.PlayDeal
) -> MatchCode:
    party, player = await _party(services, caller, request.party), caller.player
    deal = named_deal(party, request.deal.strip().upper())
    if not deal.has_played(player):
        number, race = await _unplayed_attempt(services, caller, party, deal)
        plan = _rights(caller, party).play_deal(deal.code, race.info.match, number)
        party = await services.visits.ask_party(party, list(plan.party))
        deal = named_deal(party, deal.code)
    return MatchCode(deal.attempts[player].match)


async def _unplayed_attempt(
    services: PartyServices, caller: Caller, party: Party, deal: PostedDeal
) -> tuple[int, Race]:
    """Nobody is told its code until the party has noted it, so none is played unnoticed."""
    posted, player, made = deal.posted, caller.player, False

    def require_may_play() -> None:
        rights = _rights(caller, party)
        rights.has_effect(rights.play_deal(deal.code))

    async def terms() -> MatchSpec:
        nonlocal made
        require_may_play()
        caller.spend_on_new_match()
        ghosts, made = await _ghosts(services, party, deal), True
        goals = {who.player: goal for who, goal in ghosts.items()}
        goals |= {x: goal for x, goal in posted.goals if x == player and goal}
        spec = MatchSpec(player, posted.seed, posted.settings, scripted=list(ghosts))
        return spec._replace(handicaps=Handicaps(goals))

    require_may_play()
    key, origin = f"posted/{party.code}/{deal.code}/{posted.at}", Origin("posted", deal.code)
    sealed = SealedDeal(key, origin, posted.closes_at, posted.closes_at, party.code)
    latest = deal.attempts.get(player)
    first = latest.number + (not latest.is_under_way) if latest else 0
    attempts = sealed.attempts(services.creator, player, first, terms)
    number, race = await anext(x async for x in attempts if not went_unused(x[1]))
    if race.info.phase == "lobby" and not made:
        await _seat_later_ghosts(services, race, await _ghosts(services, party, deal))
    return number, race


async def _ghosts(services: PartyServices, party: Party, deal: PostedDeal) -> dict[Entrant, int]:
    """The games of the best who have played, each with its goal."""
    ghosts = {}
    for row in deals.ranking(party, deal)[: services.limits.scripted_players]:
        race = await services.matches.find_readable(row.attempt.match)
        if race and (seat := race.seat_of(row.player)):
            # Writing a long game out as a script is slow, and a thread shares the time.
            ghosts[await asyncio.to_thread(ghost_of, race, seat)] = seat.goal
    return ghosts


async def _seat_later_ghosts(
    services: PartyServices, lobby: Race, ghosts: Mapping[Entrant, int]
) -> None:
    """For those who have played since the lobby was made."""
    for who, goal in ghosts.items():
        if not lobby.seat_of(who.player):
            handicap = SetGoals(SERVER, (Handicap(who.player, goal),))
            # The lobby may be full, or have started meanwhile.
            with contextlib.suppress(Refusal):
                await services.matches.open(lobby.info.match).ask(seating(SERVER, who), handicap)


async def _party(services: PartyServices, caller: Caller, code: str) -> Party:
    party = await services.visits.open_to(caller, code)
    await services.accounts.catch_up(party.code)
    return await services.deals.settle(await services.parties.open(party.code).ask(), caller.player)


def _rights(caller: Caller, party: Party) -> Rights:
    return Rights.of(caller, Visit(None, party, None))
