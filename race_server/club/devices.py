"""Carrying an identity to another device with a one-time code. No token is stored or sent on."""

import re
import secrets

from engine.race import Refusal
from race_server.club.entries import Linked
from race_server.club.indexes import DEVICES, value_of
from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.persistence.leases import Leases
from race_server.persistence.server_log import Secret
from race_server.protocol.codes import code_from
from race_server.store import Store

_CODE_LENGTH = 8
_CODE_LIFE = 600_000


class Devices:
    """Links devices to players. A device is known by the id of its own token."""

    def __init__(self, store: Store, secret: Secret, ledger: Ledger, queries: ClubQueries) -> None:
        self._store = store
        self._secret = secret
        self._ledger = ledger
        self._queries = queries
        self._offers = Leases(store, "link-codes")

    async def player_of(self, device: str) -> str:
        (found,) = await self._store.get(DEVICES, [device])
        return str(value_of(found)) if found else device

    async def offer(self, player: str, name: str, now: int) -> tuple[str, int]:
        """Makes a code that links one device to this player. Gives it, and when it expires."""
        code = code_from(secrets.token_bytes(16), _CODE_LENGTH)
        await self._offers.release(await self._offers.lapsed(now))
        await self._offers.hold({self._offer_id(code): (player, name)}, now + _CODE_LIFE)
        return code, now + _CODE_LIFE

    async def link(self, device: str, code: str, now: int) -> tuple[str, str]:
        """Uses a code. Gives the player that the device now is, and their name. Safe to repeat."""
        offer = self._offer_id(re.sub(r"[\s-]", "", code).upper())
        if found := await self._offers.find(offer, now):
            player, name = found
            entry = Linked(now, device, player, offer)
            await self._ledger.append([entry])
            # Of devices that give one code, the first in the ledger is linked.
            linked = await self._queries.outcome(entry)
            if linked is None:
                raise Refusal("unavailable", "the server can't confirm the link yet: try again")
            if value_of(linked) == device:
                return player, name
        raise Refusal("not_found", "that code is wrong, used, or over ten minutes old")

    def _offer_id(self, code: str) -> str:
        """Names a code in the store, where whoever can read the keys must not learn it."""
        return self._secret.derive("link", code).hex()[:24]
