"""Lets an overlay read a party and watch its matches without being one of its people.

The party notes it as a member without a name, so that a later lock does not shut it out. It is
never connected, listed or waited for. Coming in by any other request gives it its name.
"""

from engine.party import Party
from engine.party.commands import Arrive
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.parties import visits
from race_server.parties.services import PartyServices


async def invited_to(services: PartyServices, caller: Caller, text: str) -> Party:
    """What `visits.invited_to` is to a person."""
    party = await visits.open_to(services, caller, text)
    await _admit(services, caller, party)
    return party


async def enter(services: PartyServices, caller: Caller, visited: visits.Visit) -> None:
    """What `visits.enter` is to a person who watches."""
    race, party = visited.race, visited.party
    await services.heats.require_may_enter(caller.player, race, seated=False)
    if party is None:
        return
    # A host could not remove a spectator who is known to the party, yet not connected to it.
    if party.person(caller.player).name:
        raise Refusal(
            "forbidden",
            "overlay_known",
            "this party knows you: watch unseen under a token of its own",
        )
    if visits.sight(caller, race, party).inside:
        await _admit(services, caller, party)


async def _admit(services: PartyServices, caller: Caller, party: Party) -> None:
    """Note that the asker has an invitation. Refuses one who was removed."""
    if party.admission(caller.player) != "member":
        arrival = Arrive(caller.player, party.person(caller.player).name, invited=True)
        await services.parties.open(party.code).ask(arrival)
