"""A chat line, and who may hear it."""

from engine.party.commands import Say
from engine.race import commands as cmd
from engine.race.decide.chat import require_may_be_heard
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_text, key_or_new
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.parties.founding import party_of
from race_server.parties.services import PartyServices
from race_server.parties.visits import arrive, sight
from race_server.protocol import requests

routes = Routes[PartyServices]()


@routes.handles(requests.Chat)
async def chat(services: PartyServices, caller: Caller, request: requests.Chat) -> None:
    limit = caller.limits.chat_length
    text = checked_text(request.text, limit, "chat line")
    player, key = caller.player, key_or_new(request.key)
    race = await ask_match(services.matches, caller, request.match)
    party = await party_of(services, race)
    if party is None:
        await ask_match(
            services.matches, caller, request.match, cmd.Say(player, caller.name, text, key)
        )
        return
    in_hand = race
    if party.match and party.match != race.table.match:
        in_hand = await services.matches.find_readable(party.match) or race
    if not any((line.player, line.key) == (player, key) for line in party.chat):
        if race.table.policy.is_heat:
            await services.heats.require_may_chat(caller.player, race)
        else:
            require_may_be_heard(in_hand, player)
    inside = sight(caller, race, party).inside
    if party.admission(player) != "member":
        await arrive(services, caller, party, invited=inside)
    # A member who is still on a public race's results answers to what is said in private.
    public = race.table.settings.public and (in_hand.table.settings.public or not inside)
    line = Say(player, caller.name, text, key, race.table.match, public)
    await services.parties.open(party.code).ask(line)
