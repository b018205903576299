"""Deciding who is in a match, who is ready, and what they say."""

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.deadlines import next_host
from engine.race.decide_host import require_free_seat, require_open
from engine.race.refusal import Refusal
from engine.race.settings import RaceLimits
from engine.race.state import Race
from engine.race.text import clean_text


def join(race: Race, command: cmd.Join, at: int, limits: RaceLimits) -> list[ev.Event]:
    table, name = race.table, clean_text(command.name)
    _require_welcome(race, command.player)
    if seat := race.seat_of(command.player):
        renamed = seat.who.name != name and table.phase == "lobby" and seat.who.script is None
        return [ev.Renamed(at, seat.number, name)] if renamed else []
    require_open(race)
    if table.locked and command.player != table.host:
        raise Refusal("forbidden", "the host has locked this race")
    require_free_seat(race, limits)
    return [ev.Joined(at, table.seats_given, command.player, name, command.kind, None, None)]


def leave(race: Race, command: cmd.Leave, at: int, _: RaceLimits) -> list[ev.Event]:
    table, seat = race.table, race.seat_of(command.player)
    events: list[ev.Event] = []
    if table.finish:
        return events
    if command.player == table.host and (host := next_host(race)):
        events.append(ev.HostChanged(at, host))
    if seat is None or seat.who.script is not None:
        return events
    if table.policy.solo and table.phase == "countdown":
        # The seat stays, or the opening board could be seen without using the attempt up.
        return events
    if not table.started:
        events.append(ev.Left(at, seat.number, kicked=False))
    elif seat.status == "racing":
        events.append(ev.Resigned(at, seat.number))
    return events


def connect(race: Race, command: cmd.Connect, at: int, _: RaceLimits) -> list[ev.Event]:
    table = race.table
    news = table.sessions.get(command.player) != command.session
    if news and not table.finish and _belongs(race, command.player):
        return [ev.Connected(at, *command)]
    return []


def disconnect(race: Race, command: cmd.Disconnect, at: int, _: RaceLimits) -> list[ev.Event]:
    """Note that a player has gone, unless they have already come back on a newer socket."""
    table = race.table
    if table.finish or table.sessions.get(command.player) != command.session:
        return []
    if table.policy.unseats_absent and table.phase == "lobby":
        # The next to come must not be matched with someone who has gone.
        return [ev.Left(at, table.seat_numbers[command.player], kicked=False)]
    return [ev.Disconnected(at, *command)]


def ready(race: Race, command: cmd.Ready, at: int, _: RaceLimits) -> list[ev.Event]:
    table = race.table
    if command.player != table.host:
        race.own_seat(command.player)
    if (command.player in table.ready) == command.ready:
        return []
    if table.phase == "lobby":
        return [ev.Readied(at, *command)]
    require_open(race)
    if not command.ready:
        raise Refusal("wrong_phase", "the countdown has begun")
    return []


def say(race: Race, command: cmd.Say, at: int, limits: RaceLimits) -> list[ev.Event]:
    chat, text = race.table.chat, clean_text(command.text)
    _require_welcome(race, command.player)
    if command.key is not None and any(
        line.key == command.key and line.player == command.player for line in chat
    ):
        return []
    if race.table.phase == "racing" and not _belongs(race, command.player):
        raise Refusal("forbidden", "spectators can chat again once the race is over")
    if not text:
        raise Refusal("bad_request", "the chat line is empty")
    if len(chat) >= limits.chat_lines:
        raise Refusal("limit", f"a match keeps {limits.chat_lines} chat lines at most")
    return [ev.Said(at, command.player, clean_text(command.name), text, command.key)]


def rematch(race: Race, command: cmd.Rematch, at: int, _: RaceLimits) -> list[ev.Event]:
    if not race.table.finish:
        raise Refusal("wrong_phase", "a rematch comes after the finish")
    if race.table.policy.solo:
        raise Refusal("forbidden", "this deal has no rematch: play it again, or start a race")
    if race.table.rematch:
        return []
    if not _belongs(race, command.player):
        raise Refusal("forbidden", "only its players can ask for a rematch")
    return [ev.Rematched(at, command.next)]


def _belongs(race: Race, player: str) -> bool:
    table = race.table
    return (player in table.seat_numbers or player == table.host) and player not in table.banned


def _require_welcome(race: Race, player: str) -> None:
    if player in race.table.banned:
        raise Refusal("forbidden", "the host removed you from this race")
