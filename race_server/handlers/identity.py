"""Who the player is: hello, a new name, and taking an identity to another device."""

import secrets

from engine.race import Refusal
from race_server.club.entries import Renamed
from race_server.handlers.context import RequestContext, player_id
from race_server.handlers.routes import handles
from race_server.protocol import club_replies, club_requests, replies, requests


@handles(requests.Hello, needs_hello=False)
async def hello(context: RequestContext, request: requests.Hello) -> replies.Welcome:
    token = request.token or context.token or secrets.token_urlsafe(24)
    if context.token and token != context.token:
        raise Refusal("forbidden", "one connection is one player: open another for that token")
    name, device = context.checked_name(request.name), player_id(token)
    if not context.player:
        # A token made just now can't have been linked to another player.
        context.player = await context.node.devices.player_of(device) if request.token else device
    context.token, context.name, context.is_bot = token, name, request.bot
    return replies.Welcome(
        player=context.player,
        token=token,
        name=context.name,
        now=context.node.clock(),
        url=context.url,
    )


@handles(club_requests.Rename)
async def rename(context: RequestContext, request: club_requests.Rename) -> club_replies.Renamed:
    node, name = context.node, context.checked_name(request.name)
    if not await node.queries.has_chosen_name(context.player, name):
        context.spend_on_new_match()
        await node.ledger.append([Renamed(node.clock(), context.player, name)])
    context.name = name
    return club_replies.Renamed(name=name)


@handles(club_requests.LinkCode)
async def link_code(context: RequestContext, _: club_requests.LinkCode) -> club_replies.LinkCode:
    context.spend_on_new_match()
    node = context.node
    code, expires_at = await node.devices.offer(context.player, context.name, node.clock())
    return club_replies.LinkCode(code=code, expires_at=expires_at)


@handles(club_requests.Link)
async def link(context: RequestContext, request: club_requests.Link) -> club_replies.Linked:
    context.require_few_wrong_codes()
    node = context.node
    player, name = await node.devices.link(player_id(context.token), request.code, node.clock())
    for match in list(context.matches.values()):
        context.leave(match)
    context.player, context.name = player, name
    return club_replies.Linked(player=player, name=name)
