"""Lets an overlay read a party and watch its matches without being one of its people.

The party notes each overlay, so that a later lock does not shut it out. A new overlay code does.
"""

import secrets
from dataclasses import dataclass

from engine.party import Party
from engine.party.commands import AdmitOverlay
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.parties import indexes, visits
from race_server.parties.party_type import Parties
from race_server.parties.rights import Rights
from race_server.parties.visits import Visits
from race_server.protocol.codes import code_from
from race_server.store import Store

# Longer than any code that can be typed in, so the two are never confused.
_CODE_LENGTH = 12


def new_code() -> str:
    return code_from(secrets.token_bytes(), _CODE_LENGTH)


def is_code(text: str) -> bool:
    return len(text.strip()) == _CODE_LENGTH


def unknown_code() -> Refusal:
    return Refusal(
        "not_found", "no_overlay", "this overlay link no longer works: ask the host for the new one"
    )


@dataclass
class Overlays:
    _store: Store
    _parties: Parties
    _visits: Visits

    async def read(self, caller: Caller, text: str) -> Party:
        """The party of an invite, or of an overlay code."""
        player, code = caller.player, text.strip().upper()
        if not is_code(code):
            party = await self._visits.named_party(caller, text)
            if not party.ties(player).invited:
                visits.require_not_barred(party, player)
            return await self._admit(party, AdmitOverlay(player, None))
        caller.require_few_wrong_codes()
        found = await indexes.party_of_overlay(self._store, code)
        shown = await self._parties.find(found) if found else None
        if shown is None or shown.overlay_code != code:
            raise unknown_code()
        return await self._admit(shown, AdmitOverlay(player, code))

    async def enter(self, caller: Caller, rights: Rights) -> None:
        race, party = rights.visited.race, rights.visited.party
        if not (race and party and party.code):
            return
        # A host could not remove a spectator who is known to the party, yet not connected to it.
        if caller.player in party.people and not race.info.settings.public:
            raise Refusal(
                "forbidden",
                "overlay_known",
                "this party knows you: watch unseen under a token of its own",
            )
        if rights.inside:
            await self._admit(party, AdmitOverlay(caller.player, None))
        elif not race.info.finish:
            visits.remember(caller, party.code, invited=False)

    async def _admit(self, party: Party, admitting: AdmitOverlay) -> Party:
        return await self._parties.open(party.code).ask(admitting)
