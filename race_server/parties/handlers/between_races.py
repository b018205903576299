"""What a party's own page reads beside its state: the news, and the members' daily results."""

from engine.party import Party
from engine.party.news import news
from race_server.club import boards
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.parties import views
from race_server.parties.services import PartyServices
from race_server.protocol import seasons as protocol
from race_server.protocol.state import Sentence

routes = Routes[PartyServices]()


@routes.handles(protocol.PartyNews, only_reads=True)
async def party_news(
    services: PartyServices, caller: Caller, request: protocol.PartyNews
) -> protocol.News:
    party = await _read(services, caller, request.party)
    items = news(party, caller.player, services.clock())
    return protocol.News([protocol.NewsItem(x.at, Sentence.of(x.sentence), x.match) for x in items])


@routes.handles(protocol.PartyDaily, only_reads=True)
async def party_daily(
    services: PartyServices, caller: Caller, request: protocol.PartyDaily
) -> protocol.MembersDaily:
    party = await _read(services, caller, request.party)
    indexes, members = await services.queries.indexes(), views.member_names(party)
    return await boards.daily_among(indexes, members, caller.player, services.clock())


async def _read(services: PartyServices, caller: Caller, code: str) -> Party:
    party = await services.visits.open_to(caller, code)
    await services.accounts.catch_up(party.code)
    return services.parties.open(party.code).state or party
