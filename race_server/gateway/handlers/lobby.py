"""Getting ready, chat, and the host's controls."""

import secrets

from engine.race import commands as cmd
from engine.race.decide_host import require_host, require_host_in_lobby
from race_server.gateway.caller import Caller
from race_server.gateway.handlers.routes import handles
from race_server.protocol import requests
from race_server.rooms import openings


def key_or_new(key: str | None) -> str:
    """With a key, a room can decide a request again after a doubtful write and not double it."""
    return secrets.token_urlsafe(9) if key is None else key


@handles(requests.Ready)
async def ready(caller: Caller, request: requests.Ready) -> None:
    await caller.ask(request.match, cmd.Ready(caller.player, request.ready))


@handles(requests.Chat)
async def chat(caller: Caller, request: requests.Chat) -> None:
    limit = caller.node.limits.chat_length
    text = caller.checked_text(request.text, limit, f"a chat line holds {limit} characters at most")
    line = cmd.Say(caller.player, caller.name, text, key_or_new(request.key))
    await caller.ask(request.match, line)


@handles(requests.Start)
async def start(caller: Caller, request: requests.Start) -> None:
    await caller.ask(request.match, cmd.Start(caller.player))


@handles(requests.Settings)
async def settings(caller: Caller, request: requests.Settings) -> None:
    await caller.ask(request.match, cmd.ChangeSettings(caller.player, request.changes()))


@handles(requests.AddBot)
async def add_bot(caller: Caller, request: requests.AddBot) -> None:
    race = await caller.ask(request.match)
    table = race.table
    require_host(race, caller.player)
    key = f"{table.match}/{caller.player}/{key_or_new(request.key)}"
    if race.seat_of(openings.scripted_id("bot", key)):
        return
    require_host_in_lobby(race, caller.player)
    names = [race.seats[number].who.name for number in table.scripted]
    lane = caller.node.solver.rivals
    bot = await lane.run(openings.bot, table.deal.seed, request.level, key, names)
    await caller.ask(request.match, openings.seating(caller.player, bot))


@handles(requests.Lock)
async def lock(caller: Caller, request: requests.Lock) -> None:
    await caller.ask(request.match, cmd.Lock(caller.player, request.locked))


@handles(requests.Kick)
async def kick(caller: Caller, request: requests.Kick) -> None:
    await caller.ask(request.match, cmd.Kick(caller.player, request.player))


@handles(requests.HandOver)
async def hand_over(caller: Caller, request: requests.HandOver) -> None:
    await caller.ask(request.match, cmd.HandOver(caller.player, request.player))


@handles(requests.End)
async def end(caller: Caller, request: requests.End) -> None:
    await caller.ask(request.match, cmd.End(caller.player))
