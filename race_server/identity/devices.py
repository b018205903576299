"""Linking devices to players by one-time codes and recovery keys, and unlinking them.

No token, code or key is stored: only ids and digests, from which none can be worked out.
"""

import re
import secrets
from collections.abc import Collection

from engine.refusal import Refusal
from race_server.club.entries import Linked, RecoveryKeyMade, Unlinked
from race_server.club.identity_rows import IdentityRows
from race_server.club.ledger import Ledger
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_text
from race_server.identity.identities import Identities
from race_server.protocol.codes import code_from
from race_server.protocol.identity import player_id
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.server_log import Secret
from race_server.store import Store

# By the digest of each code on offer: its player, their name, and the device that made it.
_LINK_CODES = "link-codes"
_CODE_LENGTH = 8
_CODE_LIFE = 600_000
# 117 bits, since a key never expires.
_KEY_LENGTH = 24
_LABEL_LENGTH = 60


def checked_label(text: str) -> str:
    return checked_text(text, _LABEL_LENGTH, "device's label")


def is_recovery_key(code: str) -> bool:
    return len(_plain(code)) > 2 * _CODE_LENGTH


class Devices:
    """Changes who a device is. Each change is in force on this node when its method returns."""

    def __init__(
        self, store: Store, secret: Secret, ledger: Ledger, identities: Identities
    ) -> None:
        self._secret = secret
        self._ledger = ledger
        self._identities = identities
        self._offers = ExpiringIndex(store, _LINK_CODES)

    async def make_link_code(self, caller: Caller) -> tuple[str, int]:
        """Makes a code that links one device to the caller. Gives it, and when it expires."""
        code, now = code_from(secrets.token_bytes(16), _CODE_LENGTH), caller.clock()
        offer = caller.player, caller.name, player_id(caller.token)
        await self._offers.remove_lapsed(now)
        await self._offers.put({self._digest(code): offer}, now + _CODE_LIFE)
        return code, now + _CODE_LIFE

    async def make_recovery_key(self, caller: Caller) -> str:
        """Makes a key that links any number of devices to the caller, in place of the last."""
        key = code_from(secrets.token_bytes(32), _KEY_LENGTH)
        made = RecoveryKeyMade(caller.clock(), caller.player, self._digest(key), caller.name)
        account = await (await self._identities.rows()).account(made.player)
        if player_id(caller.token) not in account.devices:
            raise Refusal("forbidden", "device_unlinked", "this device has been unlinked")
        if not await (await self._append(made)).owner_of(self._digest(key)):
            raise _unconfirmed()
        return "-".join(re.findall("....", key))

    async def use_code(self, caller: Caller, code: str, label: str) -> None:
        """Takes a link code or a recovery key. Safe to repeat, until the device is relinked."""
        now, device, former_name = caller.clock(), player_id(caller.token), caller.name
        rows, offer = await self._identities.rows(), self._digest(code)
        if is_recovery_key(code):
            player, name = await _key_owner(rows, offer)
            offer = secrets.token_hex(12)
        else:
            player, name = await self._code_maker(rows, offer, now)
        await self.link(Linked(now, device, player, offer, name, former_name, label))

    async def has_used(self, device: str, offer: str) -> bool:
        return await (await self._identities.rows()).user_of(offer) == [device]

    async def link(self, entry: Linked) -> None:
        """For a device that has shown its right to be the player. An offer links only one."""
        rows = await self._append(entry)
        # Of devices that give one code, the first in the ledger is linked.
        if not (user := await rows.user_of(entry.offer)):
            raise _unconfirmed()
        if user != [entry.device] or (await rows.players_of(entry.device))[-1] != entry.player:
            raise _wrong_code()

    async def unlink(self, caller: Caller, device: str) -> None:
        """Takes a device from the caller's player, if it is theirs."""
        now, player, by = caller.clock(), caller.player, player_id(caller.token)
        account = await (await self._identities.rows()).account(player)
        if device not in account.devices:
            return
        if len(account.devices) == 1 and not account.recovery:
            raise Refusal(
                "forbidden",
                "only_device",
                "this is the profile's only device: make a recovery key before unlinking it",
            )
        rows = await self._append(Unlinked(now, device, player, by, player_id(secrets.token_hex())))
        if player in await rows.players_of(device):
            raise _unconfirmed()

    async def _append(self, entry: Linked | Unlinked | RecoveryKeyMade) -> IdentityRows:
        await self._ledger.append([entry])
        await self._identities.refresh()
        return await self._identities.rows()

    async def _code_maker(self, rows: IdentityRows, offer: str, now: int) -> tuple[str, str]:
        if found := await self._offers.find(offer, now):
            # The first release did not note the device that made a code.
            player, name, *maker = found
            if (await rows.account(player)).devices.keys() >= set(maker):
                return player, name
        raise _wrong_code()

    def _digest(self, code: str) -> str:
        """Names a code or a key in the store, where a reader must not learn it."""
        return self._secret.derive("link", _plain(code)).hex()[:24]


async def forget_link_codes(store: Store, players: Collection[str]) -> None:
    index = ExpiringIndex(store, _LINK_CODES)
    offers = await index.values(0, await store.count(_LINK_CODES))
    await index.remove([code for code, offer in offers.items() if offer[0] in players])


async def _key_owner(rows: IdentityRows, recovery: str) -> list[str]:
    owner = await rows.owner_of(recovery)
    if not owner or (await rows.account(owner[0])).recovery != recovery:
        raise Refusal(
            "not_found",
            "wrong_recovery_key",
            "that recovery key is wrong, is for another server, or has been replaced",
        )
    return owner


def _plain(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper()


def _unconfirmed() -> Refusal:
    return Refusal(
        "unavailable", "change_unconfirmed", "the server can't confirm the change yet: try again"
    )


def _wrong_code() -> Refusal:
    return Refusal(
        "not_found", "wrong_link_code", "that code is wrong, used, or over ten minutes old"
    )
