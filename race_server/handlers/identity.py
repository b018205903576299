"""Who the player is: hello, a new name, devices, the recovery key, and erasing all that."""

import secrets
from typing import NamedTuple

from engine.race import Refusal
from engine.race.commands import Leave
from race_server.club.devices import is_recovery_key
from race_server.club.entries import Moderated, Renamed
from race_server.club.identities import Identity
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.protocol import Push, club_replies, club_requests, pushes, replies, requests
from race_server.protocol import identity as messages
from race_server.protocol.identity import player_id
from race_server.transport.frames import framed

_LABEL_LENGTH = 60


class _Follower(NamedTuple):
    """Carries a change of identity, made on any connection to any node, over to this one."""

    context: RequestContext

    @property
    def gone(self) -> bool:
        return self.context.gone

    def identity_changed(self, before: Identity, after: Identity) -> None:
        context = self.context
        was = context.player, context.name
        context.banned = after.banned
        if after.banned or before.player in after.erased:
            # They can't come back to these seats, so nobody should wait for them.
            for match in context.matches.values():
                match.submit([Leave(before.player)])
        if after.player != before.player:
            context.broadcasters.parties.unfollow(context.subscriber)
            context.broadcasters.tournaments.unfollow(context.subscriber)
            for match in list(context.matches.values()):
                context.leave(match)
                self._push(pushes.Replaced(match.code))
        if after.shared or after.name != before.name:
            context.name = after.name or context.name
        context.player, context.shared_name = after.player, after.name if after.shared else ""
        if (context.player, context.name) != was:
            context.broadcasters.parties.rename(context.subscriber, context.name)
            self._push(messages.Identity(context.player, context.name))

    def _push(self, push: Push) -> None:
        subscriber = self.context.subscriber
        subscriber.send(framed(subscriber.codec, push))


@handles(requests.Hello, needs_hello=False)
async def hello(context: RequestContext, request: requests.Hello) -> replies.Welcome:
    token = request.token or context.token or secrets.token_urlsafe(24)
    if context.token and token != context.token:
        raise Refusal("forbidden", "one connection is one player: open another for that token")
    name, device = context.checked_name(request.name), player_id(token)
    if not context.player:
        identities = context.node.identities
        # A token made just now can't have been linked to another player.
        identity = await identities.look_up(device) if request.token else Identity(device, device)
        identities.follow(_Follower(context), identity)
        context.player, context.banned = identity.player, identity.banned
        context.shared_name = identity.name if identity.shared else ""
    context.token, context.name, context.is_bot = token, context.shared_name or name, request.bot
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
    context.broadcasters.parties.rename(context.subscriber, name)
    await node.identities.refresh()
    return club_replies.Renamed(name=name)


@handles(club_requests.LinkCode)
async def link_code(context: RequestContext, _: club_requests.LinkCode) -> club_replies.LinkCode:
    context.spend_on_new_match()
    node, device = context.node, player_id(context.token)
    code, expires_at = await node.devices.offer(device, context.player, context.name, node.clock())
    return club_replies.LinkCode(code=code, expires_at=expires_at)


@handles(messages.RecoveryKey)
async def recovery_key(context: RequestContext, _: messages.RecoveryKey) -> messages.NewRecoveryKey:
    context.spend_on_new_match()
    node, device = context.node, player_id(context.token)
    key = await node.devices.make_recovery_key(device, context.player, context.name, node.clock())
    return messages.NewRecoveryKey(key=key)


@handles(club_requests.Link)
async def link(context: RequestContext, request: club_requests.Link) -> club_replies.Linked:
    context.require_few_wrong_codes()
    too_long = f"a device's label holds {_LABEL_LENGTH} characters at most"
    node, label = context.node, context.checked_text(request.label, _LABEL_LENGTH, too_long)
    if is_recovery_key(request.code):
        # A key can be used again and again, and each use adds to the ledger.
        context.spend_on_new_match()
    device = player_id(context.token)
    await node.devices.link(device, request.code, label, context.name, node.clock())
    return club_replies.Linked(player=context.player, name=context.name)


@handles(messages.Devices)
async def devices(context: RequestContext, _: messages.Devices) -> messages.DeviceList:
    rows, own = await context.node.identities.rows(), player_id(context.token)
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


@handles(messages.Unlink)
async def unlink(context: RequestContext, request: messages.Unlink) -> club_replies.Linked:
    node, own = context.node, player_id(context.token)
    # Naming the player makes it safe to repeat: a device that has unlinked itself is someone else.
    if request.player == context.player:
        context.spend_on_new_match()
        await node.devices.unlink(own, context.player, request.device, node.clock())
    elif request.device != own:
        raise Refusal("forbidden", "you can unlink only your own devices")
    return club_replies.Linked(player=context.player, name=context.name)


@handles(messages.Erase)
async def erase(context: RequestContext, request: messages.Erase) -> club_replies.Linked:
    """It only adds an entry to the ledger. A `Scrubber` does the long part, at its own pace."""
    node, device = context.node, player_id(context.token)
    identity = await node.identities.look_up(device)
    # Naming the player makes it safe to repeat: once erased, the device is someone else.
    if request.player == identity.player:
        context.spend_on_new_match()
        await node.ledger.append([Moderated(node.clock(), "erase", identity.player, by="player")])
        await node.identities.refresh()
        identity = await node.identities.look_up(device)
    if request.player not in identity.erased:
        raise Refusal("forbidden", "you can erase only yourself")
    return club_replies.Linked(player=identity.player, name=identity.name)
