"""Lets an overlay read a party and watch its matches without being one of its people.

The party notes each overlay, so that a later lock does not shut it out. A new overlay code does.
"""

import secrets

from engine.party import Party
from engine.party.commands import AdmitOverlay
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.parties import indexes, visits
from race_server.parties.rights import Rights
from race_server.parties.services import PartyServices
from race_server.protocol.codes import code_from

# Longer than any code that can be typed in, so the two are never confused.
_CODE_LENGTH = 12


def new_code() -> str:
    return code_from(secrets.token_bytes(), _CODE_LENGTH)


def is_code(text: str) -> bool:
    return len(text.strip()) == _CODE_LENGTH


async def read(services: PartyServices, caller: Caller, text: str) -> Party:
    """The party of an invite, or of an overlay code."""
    player, code = caller.player, text.strip().upper()
    if not is_code(code):
        party = await visits.named_party(services, caller, text, "party")
        if not party.ties(player).invited:
            visits.require_not_barred(party, player)
        return await _admit(services, party, AdmitOverlay(player, None))
    caller.require_few_wrong_codes()
    found = await indexes.party_of_overlay(services.store, code)
    shown = await services.parties.find(found) if found else None
    if shown is None or shown.overlay_code != code:
        raise unknown_code()
    return await _admit(services, shown, AdmitOverlay(player, code))


def unknown_code() -> Refusal:
    return Refusal(
        "not_found", "no_overlay", "this overlay link no longer works: ask the host for the new one"
    )


async def enter(services: PartyServices, caller: Caller, rights: Rights) -> None:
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
        await _admit(services, party, AdmitOverlay(caller.player, None))
    elif not race.info.finish:
        visits.remember(caller, party.code, invited=False)


async def _admit(services: PartyServices, party: Party, admitting: AdmitOverlay) -> Party:
    return await services.parties.open(party.code).ask(admitting)
