"""Getting ready, chat, and running a race as its host."""

import secrets

from engine.party.commands import Say
from engine.race import commands as cmd
from engine.race.decide_host import require_host, require_host_in_lobby
from engine.race.decide_players import require_may_be_heard
from race_server.handlers.context import RequestContext
from race_server.handlers.heats import require_may_chat
from race_server.handlers.routes import handles
from race_server.handlers.visiting import arrive, sight
from race_server.matches import initial_events
from race_server.modes.party import party_of
from race_server.protocol import requests


def key_or_new(key: str | None) -> str:
    """With a key, a match can decide a request again after a doubtful write and not double it."""
    return secrets.token_urlsafe(9) if key is None else key


@handles(requests.Ready)
async def ready(context: RequestContext, request: requests.Ready) -> None:
    await context.ask(request.match, cmd.Ready(context.player, request.ready))


@handles(requests.Chat)
async def chat(context: RequestContext, request: requests.Chat) -> None:
    limit = context.node.limits.chat_length
    text = context.checked_text(
        request.text, limit, f"a chat line holds {limit} characters at most"
    )
    node, player, key = context.node, context.player, key_or_new(request.key)
    race = await context.ask(request.match)
    party = await party_of(node, race)
    if party is None:
        await context.ask(request.match, cmd.Say(player, context.name, text, key))
        return
    in_hand = race
    if party.match and party.match != race.table.match:
        in_hand = await node.matches.find_readable(party.match) or race
    if not any((line.player, line.key) == (player, key) for line in party.chat):
        if race.table.policy.is_heat:
            await require_may_chat(context, race)
        else:
            require_may_be_heard(in_hand, player)
    inside = sight(context, race, party).inside
    if party.admission(player) != "member":
        await arrive(context, party, invited=inside)
    # A member who is still on a public race's results answers to what is said in private.
    public = race.table.settings.public and (in_hand.table.settings.public or not inside)
    line = Say(player, context.name, text, key, race.table.match, public)
    await node.parties.open(party.code).ask(line)


@handles(requests.Start)
async def start(context: RequestContext, request: requests.Start) -> None:
    await context.ask(request.match, cmd.Start(context.player))


@handles(requests.Settings)
async def settings(context: RequestContext, request: requests.Settings) -> None:
    await context.ask(request.match, cmd.ChangeSettings(context.player, request.changes()))


@handles(requests.AddBot)
async def add_bot(context: RequestContext, request: requests.AddBot) -> None:
    race = await context.ask(request.match)
    table = race.table
    require_host(race, context.player)
    key = f"{table.match}/{context.player}/{key_or_new(request.key)}"
    if race.seat_of(initial_events.scripted_id("bot", key)):
        return
    require_host_in_lobby(race, context.player)
    names = [race.seats[number].who.name for number in table.scripted]
    worker = context.node.solver.rivals
    bot = await worker.run(initial_events.bot, table.deal.seed, request.level, key, names)
    await context.ask(request.match, initial_events.seating(context.player, bot))


@handles(requests.End)
async def end(context: RequestContext, request: requests.End) -> None:
    await context.ask(request.match, cmd.End(context.player))
