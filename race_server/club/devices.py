"""Carrying an identity to another device with a one-time code. No token is stored or sent on."""

import re
import secrets

from engine.race import Refusal
from race_server.club.entries import Linked
from race_server.club.indexes import DEVICES, value_of
from race_server.club.ledger import Ledger
from race_server.persistence.leases import Leases
from race_server.persistence.server_log import Secret
from race_server.protocol.codes import code_from
from race_server.store import Store

_CODE_LENGTH = 8
_CODE_LIFE = 600_000


class Devices:
    """A device is known by the id of its own token."""

    def __init__(self, store: Store, secret: Secret, ledger: Ledger) -> None:
        self._store = store
        self._secret = secret
        self._ledger = ledger
        self._offers = Leases(store, "link-codes")

    async def player_of(self, device: str) -> str:
        (found,) = await self._store.get(DEVICES, [device])
        return str(value_of(found)) if found else device

    async def offer(self, player: str, name: str, now: int) -> tuple[str, int]:
        """A code, and when it expires."""
        code = code_from(secrets.token_bytes(16), _CODE_LENGTH)
        await self._offers.release(await self._offers.lapsed(now))
        await self._offers.hold({self._offer_id(code): (player, name)}, now + _CODE_LIFE)
        return code, now + _CODE_LIFE

    async def link(self, device: str, code: str, now: int) -> tuple[str, str]:
        """The player that the device now is, and that player's name. It is safe to repeat."""
        offer = self._offer_id(re.sub(r"[\s-]", "", code).upper())
        if found := await self._offers.find(offer, now):
            player, name = found
            if await self._ledger.add([Linked(now, device, player, offer)]) == [device]:
                return player, name
        raise Refusal("not_found", "that code is wrong, used, or over ten minutes old")

    def _offer_id(self, code: str) -> str:
        """Whoever can read the store's keys must not learn the code from them."""
        return self._secret.derive("link", code).hex()[:24]
