"""Reading a party, its series and its news, following it, and finding it again."""

from engine.party import Party
from engine.party.commands import Arrive
from engine.party.news import news
from engine.refusal import Refusal
from race_server.club import boards
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.gateway.routes import Routes
from race_server.matches.codes import kind_of, no_series, unknown_code
from race_server.parties import views, visits
from race_server.parties.offers import Offers
from race_server.parties.services import PartyServices
from race_server.parties.topic import PartyTopic
from race_server.parties.visits import Visit
from race_server.protocol import club_replies, club_requests, seasons
from race_server.protocol import party as protocol
from race_server.protocol.state import Sentence

routes = Routes[PartyServices]()

_RECENT = 10
_LOOKED_THROUGH = 50


@routes.handles(protocol.Party, open_to_banned=True, is_change=lambda _, x: x.follow is True)
async def read_party(
    services: PartyServices, caller: Caller, request: protocol.Party
) -> protocol.PartyState:
    if request.unseen:
        party = await services.follower.settle(
            (await services.overlays.read(caller, request.party)).code
        )
        if party.overlay_code and party.overlay_code == request.party.strip().upper():
            return views.overlay_state(party, party.overlay_code)
        return views.party_state(party, [], {}, {})
    party = await services.visits.named_party(caller, request.party)
    followed = {x.code: x for x in caller.topics_of(PartyTopic) if x.is_followed_by(caller)}
    if request.follow is False and party.code in followed:
        followed[party.code].unfollow(caller)
    visits.require_not_barred(party, caller.player)
    if request.follow is not False:
        visits.remember(caller, party.code, invited=True)
    await services.accounts.catch_up(party.code)
    visited = await services.visits.visit_party(await services.follower.settle(party.code))
    if request.follow and not caller.banned:
        if len(followed.keys() - {party.code}) >= (limit := caller.limits.connection_matches):
            raise Refusal(
                "limit",
                "too_many_parties",
                "one connection can follow {most} parties at most",
                most=limit,
            )
        return await _follow(services, caller, visited)
    visited = services.visits.refreshed(visited)
    offer = Offers(visited, services.clock(), services.limits.race).to(caller)
    return views.party_state(visited.party or party, offer.may, offer.may_for, offer.deals)


async def _follow(services: PartyServices, caller: Caller, visited: Visit) -> protocol.PartyState:
    aggregate = services.parties.open(visited.party_code)
    party = aggregate.state or await aggregate.ask()
    topic = PartyTopic.subscribe(caller, aggregate, services.topics)
    topic.follow(caller)
    try:
        party = await services.visits.ask_party(
            party, [Arrive(caller.player, caller.name, True, caller.session)]
        )
        # The lock may have come first.
        visits.require_not_barred(party, caller.player)
        topic.require_subscribed(caller)
    except Refusal:
        topic.unfollow(caller)
        raise
    return topic.state_for(services, caller, visited)


@routes.handles(club_requests.Series, only_reads=True)
async def series_table(
    services: PartyServices, caller: Caller, request: club_requests.Series
) -> club_replies.Series:
    party = await services.visits.open_to(caller, request.series, no_series)
    return await services.series.table(party, checked_code(request.series))


@routes.handles(protocol.Parties, only_reads=True)
async def recent_parties(
    services: PartyServices, caller: Caller, _: protocol.Parties
) -> protocol.RecentParties:
    """Each race against bots makes a party too, and those must not push a group off the list."""
    player, found = caller.player, list[protocol.RecentParty]()
    async for party in services.visits.recent_parties(player, _LOOKED_THROUGH):
        if party.opened and party.ties(player).member:
            found.append(views.recent(party, player, services.clock()))
        if sum(each.members > 1 for each in found) == _RECENT:
            break
    kept = sorted(found, key=lambda each: each.members == 1)[:_RECENT]
    return protocol.RecentParties([each for each in found if each in kept])


@routes.handles(protocol.Resolve, only_reads=True)
async def resolve(
    services: PartyServices, caller: Caller, request: protocol.Resolve
) -> protocol.Resolved:
    caller.require_few_wrong_codes()
    code = checked_code(request.code)
    if kind := await kind_of(services.store, code):
        return protocol.Resolved(code, kind)
    raise unknown_code(code)


@routes.handles(seasons.PartyNews, only_reads=True)
async def party_news(
    services: PartyServices, caller: Caller, request: seasons.PartyNews
) -> seasons.News:
    party = await _up_to_date(services, caller, request.party)
    items = news(party, caller.player, services.clock())
    return seasons.News([seasons.NewsItem(x.at, Sentence.of(x.sentence), x.match) for x in items])


@routes.handles(seasons.PartyDaily, only_reads=True)
async def party_daily(
    services: PartyServices, caller: Caller, request: seasons.PartyDaily
) -> seasons.MembersDaily:
    party = await _up_to_date(services, caller, request.party)
    indexes, members = await services.queries.indexes(), views.member_names(party)
    return await boards.daily_among(indexes, members, caller.player, services.clock())


async def _up_to_date(services: PartyServices, caller: Caller, code: str) -> Party:
    party = await services.visits.open_to(caller, code)
    await services.accounts.catch_up(party.code)
    return services.parties.open(party.code).state or party
