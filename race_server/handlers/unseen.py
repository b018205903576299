"""Lets an overlay read a party and watch its matches without being one of its people.

The party notes it as a member without a name, so that a later lock does not shut it out. It is
never connected, listed or waited for. Coming in by any other request gives it its name.
"""

from engine.party import Party
from engine.party.commands import Arrive
from engine.race import Refusal
from race_server.handlers import visiting
from race_server.handlers.context import RequestContext
from race_server.handlers.heats import require_may_enter


async def invited_to(context: RequestContext, text: str) -> Party:
    """What `visiting.invited_to` is to a person."""
    party = await visiting.open_to(context, text)
    await _admit(context, party)
    return party


async def enter(context: RequestContext, visited: visiting.Visit) -> None:
    """What `visiting.enter` is to a person who watches."""
    race, party = visited.race, visited.party
    await require_may_enter(context, race, seated=False)
    if party is None:
        return
    # A host could not remove a spectator who is known to the party, yet not connected to it.
    if party.person(context.player).name:
        raise Refusal("forbidden", "this party knows you: watch unseen under a token of its own")
    if visiting.sight(context, race, party).inside:
        await _admit(context, party)


async def _admit(context: RequestContext, party: Party) -> None:
    """Note that the asker has an invitation. Refuses one who was removed."""
    if party.admission(context.player) != "member":
        arrival = Arrive(context.player, party.person(context.player).name, invited=True)
        await context.node.parties.open(party.code).ask(arrival)
