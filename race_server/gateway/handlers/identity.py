"""Changing one's name, and taking one's identity to another device."""

from race_server.gateway.caller import Caller, player_id
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message
from race_server.protocol import club_requests as requests
from race_server.records.club.entries import Renamed


@handles(requests.Rename)
async def rename(caller: Caller, request: requests.Rename) -> Message:
    node, name = caller.node, caller.checked_name(request.name)
    careers = await (await node.club()).careers([caller.player])
    if careers[caller.player].name != name:
        caller.spend_on_new_match()
        await node.ledger.add([Renamed(node.clock(), caller.player, name)])
    caller.name = name
    return {"name": name}


@handles(requests.LinkCode)
async def link_code(caller: Caller, _: requests.LinkCode) -> Message:
    caller.spend_on_new_match()
    node = caller.node
    code, expires_at = await node.devices.offer(caller.player, caller.name, node.clock())
    return {"code": code, "expires_at": expires_at}


@handles(requests.Link)
async def link(caller: Caller, request: requests.Link) -> Message:
    caller.require_few_wrong_codes()
    node = caller.node
    player, name = await node.devices.link(player_id(caller.token), request.code, node.clock())
    for room in list(caller.rooms.values()):
        caller.leave(room)
    caller.player, caller.name = player, name
    return {"player": player, "name": name}
