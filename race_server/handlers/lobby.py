"""Getting ready, chat, and the host's controls."""

import secrets

from engine.race import commands as cmd
from engine.race.decide_host import require_host, require_host_in_lobby
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.matches import initial_events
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
    line = cmd.Say(context.player, context.name, text, key_or_new(request.key))
    await context.ask(request.match, line)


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


@handles(requests.Lock)
async def lock(context: RequestContext, request: requests.Lock) -> None:
    await context.ask(request.match, cmd.Lock(context.player, request.locked))


@handles(requests.Kick)
async def kick(context: RequestContext, request: requests.Kick) -> None:
    await context.ask(request.match, cmd.Kick(context.player, request.player))


@handles(requests.HandOver)
async def hand_over(context: RequestContext, request: requests.HandOver) -> None:
    await context.ask(request.match, cmd.HandOver(context.player, request.player))


@handles(requests.End)
async def end(context: RequestContext, request: requests.End) -> None:
    await context.ask(request.match, cmd.End(context.player))
