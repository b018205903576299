"""Who the player is: hello, a new name, devices, the recovery key, and erasing all that."""

import secrets
from typing import NamedTuple

from engine.race.commands import Leave
from engine.refusal import Refusal
from race_server.club.entries import Moderated, Renamed
from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes, always
from race_server.identity.devices import Devices, checked_label, is_recovery_key
from race_server.identity.identities import Identities, Identity
from race_server.matches.pushes.topic import MatchTopic
from race_server.protocol import club_replies, club_requests, replies, requests
from race_server.protocol import identity as messages
from race_server.protocol.identity import player_id


class IdentityServices(NamedTuple):
    ledger: Ledger
    queries: ClubQueries
    identities: Identities
    devices: Devices


routes = Routes[IdentityServices]()


class _Connection(NamedTuple):
    """Carries a change of identity, made on any connection to any node, over to this one."""

    caller: Caller

    @property
    def gone(self) -> bool:
        return self.caller.gone

    def devices_changed(self) -> None:
        self.caller.push(messages.DevicesChanged())

    def identity_changed(self, before: Identity, after: Identity) -> None:
        caller = self.caller
        was = caller.player, caller.name
        caller.banned, matches = after.banned, caller.topics_of(MatchTopic)
        if after.banned or before.player in after.erased:
            # They can't come back to these seats, so nobody should wait for them.
            for match in matches:
                match.aggregate.submit([Leave(before.player)])
        # A banned spectator is kept out of the match's party, so after an unban they enter anew.
        if (after.player, after.banned) != (before.player, before.banned):
            caller.notes.clear()
            for topic in list(caller.topics.values()):
                if caller in topic.subscribers:
                    topic.dismiss(caller, is_another_player=after.player != before.player)
        caller.announce_rights()
        if after.shared or after.name != before.name:
            caller.name = after.name or caller.name
        caller.player, caller.shared_name = after.player, after.name if after.shared else ""
        if (caller.player, caller.name) != was:
            caller.announce_name()
            caller.push(messages.Identity(caller.player, caller.name))


# `hello` stores nothing, but counts as a change: parties will store the player or name it brings.
@routes.handles(requests.Hello, needs_hello=False, open_to_banned=True, is_change=always)
async def hello(
    services: IdentityServices, caller: Caller, request: requests.Hello
) -> replies.Welcome:
    token = request.token or caller.token or secrets.token_urlsafe(24)
    if caller.token and token != caller.token:
        raise Refusal(
            "forbidden", "other_token", "one connection is one player: open another for that token"
        )
    name, device = caller.checked_name(request.name), player_id(token)
    if not caller.player:
        identities = services.identities
        # A token made just now can't have been linked to another player.
        identity = await identities.look_up(device) if request.token else Identity(device, device)
        identities.follow(_Connection(caller), identity)
        caller.player, caller.banned = identity.player, identity.banned
        caller.shared_name = identity.name if identity.shared else ""
    caller.token, caller.name, caller.is_bot = token, caller.shared_name or name, request.bot
    return replies.Welcome(
        player=caller.player,
        token=token,
        name=caller.name,
        now=caller.clock(),
        url=caller.url,
        place=caller.place,
    )


@routes.handles(club_requests.Rename)
async def rename(
    services: IdentityServices, caller: Caller, request: club_requests.Rename
) -> club_replies.Renamed:
    name = caller.checked_name(request.name)
    if not await services.queries.has_chosen_name(caller.player, name):
        caller.spend_on_new_match()
        await services.ledger.append([Renamed(caller.clock(), caller.player, name)])
    caller.name = name
    caller.announce_name()
    await services.identities.refresh()
    return club_replies.Renamed(name=name)


@routes.handles(club_requests.LinkCode)
async def link_code(
    services: IdentityServices, caller: Caller, _: club_requests.LinkCode
) -> club_replies.LinkCode:
    caller.spend_on_new_match()
    code, expires_at = await services.devices.make_link_code(caller)
    return club_replies.LinkCode(code=code, expires_at=expires_at)


@routes.handles(messages.RecoveryKey)
async def recovery_key(
    services: IdentityServices, caller: Caller, _: messages.RecoveryKey
) -> messages.NewRecoveryKey:
    caller.spend_on_new_match()
    return messages.NewRecoveryKey(key=await services.devices.make_recovery_key(caller))


@routes.handles(club_requests.Link)
async def link(
    services: IdentityServices, caller: Caller, request: club_requests.Link
) -> club_replies.Linked:
    caller.require_few_wrong_codes()
    label = checked_label(request.label)
    if is_recovery_key(request.code):
        # A key can be used again and again, and each use adds to the ledger.
        caller.spend_on_new_match()
    await services.devices.use_code(caller, request.code, label)
    return club_replies.Linked(player=caller.player, name=caller.name)


@routes.handles(messages.Devices, only_reads=True)
async def devices(
    services: IdentityServices, caller: Caller, _: messages.Devices
) -> messages.DeviceList:
    rows, own = await services.identities.rows(), player_id(caller.token)
    *former, player = await rows.players_of(own)
    account = await rows.account(player)
    listed = [
        messages.Device(each, label, at, each == own, (await rows.players_of(each))[-1] != player)
        for each, (label, at) in account.devices.items()
    ]
    return messages.DeviceList(
        devices=listed,
        recovery_key_at=account.recovery_at,
        former_name=(await rows.account(former[-1])).name if former else None,
    )


@routes.handles(messages.Unlink)
async def unlink(
    services: IdentityServices, caller: Caller, request: messages.Unlink
) -> club_replies.Linked:
    # Naming the player makes it safe to repeat: a device that has unlinked itself is someone else.
    if request.player == caller.player:
        caller.spend_on_new_match()
        await services.devices.unlink(caller, request.device)
    elif request.device != player_id(caller.token):
        raise Refusal("forbidden", "not_your_device", "you can unlink only your own devices")
    return club_replies.Linked(player=caller.player, name=caller.name)


@routes.handles(messages.Erase, open_to_banned=True)
async def erase(
    services: IdentityServices, caller: Caller, request: messages.Erase
) -> club_replies.Linked:
    """It only adds an order to the ledger. Some node scrubs the logs later, at its own pace."""
    device = player_id(caller.token)
    identity = await services.identities.look_up(device)
    # Naming the player makes it safe to repeat: once erased, the device is someone else.
    if request.player == identity.player:
        caller.spend_on_new_match()
        await services.ledger.append(
            [Moderated(caller.clock(), "erase", identity.player, by="player")]
        )
        await services.identities.refresh()
        identity = await services.identities.look_up(device)
    if request.player not in identity.erased:
        raise Refusal("forbidden", "not_your_profile", "you can erase only yourself")
    return club_replies.Linked(player=identity.player, name=identity.name)
