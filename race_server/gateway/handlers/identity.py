"""Who the player is: hello, a new name, and taking an identity to another device."""

import secrets

from engine.race import Refusal
from race_server.gateway.caller import Caller, player_id
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message, club_requests, requests
from race_server.records.club.entries import Renamed


@handles(requests.Hello, needs_hello=False)
async def hello(caller: Caller, request: requests.Hello) -> Message:
    token = request.token or caller.token or secrets.token_urlsafe(24)
    if caller.token and token != caller.token:
        raise Refusal("forbidden", "one connection is one player: open another for that token")
    name, device = caller.checked_name(request.name), player_id(token)
    if not caller.player:
        # A token made just now can't have been linked to another player.
        caller.player = await caller.node.devices.player_of(device) if request.token else device
    caller.token, caller.name, caller.is_bot = token, name, request.bot
    return {
        "player": caller.player,
        "token": token,
        "name": caller.name,
        "now": caller.node.clock(),
        "url": caller.url,
    }


@handles(club_requests.Rename)
async def rename(caller: Caller, request: club_requests.Rename) -> Message:
    node, name = caller.node, caller.checked_name(request.name)
    career = (await (await node.club()).careers([caller.player]))[caller.player]
    if not (career.renamed and career.name == name):
        caller.spend_on_new_match()
        await node.ledger.add([Renamed(node.clock(), caller.player, name)])
    caller.name = name
    return {"name": name}


@handles(club_requests.LinkCode)
async def link_code(caller: Caller, _: club_requests.LinkCode) -> Message:
    caller.spend_on_new_match()
    node = caller.node
    code, expires_at = await node.devices.offer(caller.player, caller.name, node.clock())
    return {"code": code, "expires_at": expires_at}


@handles(club_requests.Link)
async def link(caller: Caller, request: club_requests.Link) -> Message:
    caller.require_few_wrong_codes()
    node = caller.node
    player, name = await node.devices.link(player_id(caller.token), request.code, node.clock())
    for room in list(caller.rooms.values()):
        caller.leave(room)
    caller.player, caller.name = player, name
    return {"player": player, "name": name}
