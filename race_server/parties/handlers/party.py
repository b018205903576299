"""Reading and following a party, finding it again, and what its owner decides."""

from engine.party import commands as cmd
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code, checked_title
from race_server.gateway.routes import Routes
from race_server.parties import indexes, overlays, views
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.services import PartyServices
from race_server.parties.topic import PartyTopic
from race_server.parties.visits import arrive, invited_to
from race_server.protocol import party as protocol
from race_server.runtime.codes import kind_of
from race_server.store.archive.store import is_archived

routes = Routes[PartyServices]()

_RECENT = 10
_LOOKED_THROUGH = 50


@routes.handles(protocol.Party)
async def read_party(
    services: PartyServices, caller: Caller, request: protocol.Party
) -> protocol.PartyState:
    if request.unseen:
        party = await overlays.invited_to(services, caller, request.party)
        return views.party_state(await services.follower.settle(party.code))
    party = await services.follower.settle((await invited_to(services, caller, request.party)).code)
    aggregate = services.parties.open(party.code)
    followed = {x.code: x for x in caller.topics_of(PartyTopic) if x.is_followed_by(caller)}
    if request.follow:
        if len(followed.keys() - {party.code}) >= (limit := caller.limits.connection_matches):
            raise Refusal(
                "limit",
                "too_many_parties",
                "one connection can follow {most} parties at most",
                most=limit,
            )
        if aggregate.state is None:
            await aggregate.ask()
        PartyTopic.subscribe(caller, aggregate, services.topics).follow(caller)
        await arrive(services, caller, party, invited=True, connected=True)
    elif request.follow is False and party.code in followed:
        followed[party.code].unfollow(caller)
    return views.party_state(await aggregate.ask())


@routes.handles(protocol.Parties)
async def recent_parties(
    services: PartyServices, caller: Caller, _: protocol.Parties
) -> protocol.RecentParties:
    """Each race against bots makes a party too, and those must not push a group off the list."""
    player, found = caller.player, list[protocol.RecentParty]()
    for code in await indexes.last_visited(services.store, player, _LOOKED_THROUGH):
        if sum(each.members > 1 for each in found) == _RECENT:
            break
        if await kind_of(services.store, code) == "tournament":
            continue
        try:
            party = await services.parties.find_readable(code)
        except Refusal:
            # The home page does not wait for an archive that is down.
            if not await is_archived(services.store, PARTY_LOG.name(code)):
                raise
            continue
        if party and party.opened and party.admission(player) == "member":
            found.append(views.recent(party, player))
    kept = sorted(found, key=lambda each: each.members == 1)[:_RECENT]
    return protocol.RecentParties([each for each in found if each in kept])


@routes.handles(protocol.Resolve)
async def resolve(
    services: PartyServices, caller: Caller, request: protocol.Resolve
) -> protocol.Resolved:
    caller.require_few_wrong_codes()
    code = checked_code(request.code)
    if kind := await kind_of(services.store, code):
        return protocol.Resolved(code, kind)
    raise Refusal(
        "not_found",
        "unknown_code",
        "no race or party has the code {code} on this server",
        code=code,
    )


@routes.handles(protocol.Title)
async def title(services: PartyServices, caller: Caller, request: protocol.Title) -> None:
    text = checked_title(request.title)
    await _ask(services, caller, request.party, cmd.SetTitle(caller.player, text))


@routes.handles(protocol.Cohost)
async def cohost(services: PartyServices, caller: Caller, request: protocol.Cohost) -> None:
    naming = cmd.NameCohost(caller.player, request.player, request.cohost)
    await _ask(services, caller, request.party, naming)


@routes.handles(protocol.Readmit)
async def readmit(services: PartyServices, caller: Caller, request: protocol.Readmit) -> None:
    await _ask(
        services, caller, request.party, cmd.Ban(caller.player, request.player, banned=False)
    )


async def tell_party(
    services: PartyServices, caller: Caller, code: str, command: cmd.Command
) -> None:
    """Have the party decide, and apply what follows to its match in hand."""
    await services.parties.open(code).ask(command)
    await services.follower.settle(code)


async def _ask(services: PartyServices, caller: Caller, text: str, command: cmd.Command) -> None:
    await tell_party(services, caller, (await invited_to(services, caller, text)).code, command)
