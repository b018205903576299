"""Reading and following a party, finding it again, and what its owner decides."""

from engine.party import commands as cmd
from engine.race import Refusal
from race_server.handlers import unseen
from race_server.handlers.context import RequestContext, checked_code
from race_server.handlers.routes import handles
from race_server.handlers.visiting import arrive, invited_to
from race_server.parties import indexes, views
from race_server.persistence.archive.store import is_archived
from race_server.persistence.codes import kind_of
from race_server.persistence.party_log import PARTY_LOG
from race_server.protocol import party as protocol

_RECENT = 10
_LOOKED_THROUGH = 50
_TITLE_LENGTH = 80


@handles(protocol.Party)
async def read_party(context: RequestContext, request: protocol.Party) -> protocol.PartyState:
    node, followed = context.node, context.broadcasters.parties
    if request.unseen:
        party = await unseen.invited_to(context, request.party)
        return views.party_state(await node.party_follower.settle(party.code))
    party = await node.party_follower.settle((await invited_to(context, request.party)).code)
    aggregate = node.parties.open(party.code)
    if request.follow:
        context.require_connected()
        followed.enter(aggregate, context.subscriber, context.player, context.session, None)
        await arrive(context, party, invited=True, connected=True)
    elif request.follow is False:
        followed.unfollow(context.subscriber, party.code)
    return views.party_state(await aggregate.ask())


@handles(protocol.Parties)
async def recent_parties(context: RequestContext, _: protocol.Parties) -> protocol.RecentParties:
    """Each race against bots makes a party too, and those must not push a group off the list."""
    node, player, found = context.node, context.player, list[protocol.RecentParty]()
    for code in await indexes.last_visited(node.store, player, _LOOKED_THROUGH):
        if sum(each.members > 1 for each in found) == _RECENT:
            break
        if await kind_of(node.store, code) == "tournament":
            continue
        try:
            party = await node.parties.find_readable(code)
        except Refusal:
            # The home page does not wait for an archive that is down.
            if not await is_archived(node.store, PARTY_LOG.name(code)):
                raise
            continue
        if party and party.opened and party.admission(player) == "member":
            found.append(views.recent(party, player))
    kept = sorted(found, key=lambda each: each.members == 1)[:_RECENT]
    return protocol.RecentParties([each for each in found if each in kept])


@handles(protocol.Resolve)
async def resolve(context: RequestContext, request: protocol.Resolve) -> protocol.Resolved:
    context.require_few_wrong_codes()
    code = checked_code(request.code)
    if kind := await kind_of(context.node.store, code):
        return protocol.Resolved(code, kind)
    raise Refusal("not_found", f"no race or party has the code {code} on this server")


@handles(protocol.Title)
async def title(context: RequestContext, request: protocol.Title) -> None:
    text = checked_title(context, request.title)
    await _ask(context, request.party, cmd.SetTitle(context.player, text))


@handles(protocol.Cohost)
async def cohost(context: RequestContext, request: protocol.Cohost) -> None:
    naming = cmd.NameCohost(context.player, request.player, request.cohost)
    await _ask(context, request.party, naming)


@handles(protocol.Readmit)
async def readmit(context: RequestContext, request: protocol.Readmit) -> None:
    await _ask(context, request.party, cmd.Ban(context.player, request.player, banned=False))


def checked_title(context: RequestContext, text: str) -> str:
    refusal = f"a title holds {_TITLE_LENGTH} characters at most"
    return context.checked_text(text, _TITLE_LENGTH, refusal)


async def tell_party(context: RequestContext, code: str, command: cmd.Command) -> None:
    """Have the party decide, and apply what follows to its match in hand."""
    await context.node.parties.open(code).ask(command)
    await context.node.party_follower.settle(code)


async def _ask(context: RequestContext, text: str, command: cmd.Command) -> None:
    await tell_party(context, (await invited_to(context, text)).code, command)
