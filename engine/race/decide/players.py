"""Decides who is in a match, and who is ready."""

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.deadlines import next_host
from engine.race.decide.host import require_free_seat, require_open
from engine.race.settings import RaceLimits
from engine.race.state import Race
from engine.race.waiting import auto_start_at
from engine.refusal import Refusal
from engine.text import clean_text


def join(race: Race, command: cmd.Join, at: int, limits: RaceLimits) -> list[ev.Event]:
    table, name = race.table, clean_text(command.name)
    require_not_removed(race, command.player)
    if race.seat_of(command.player):
        return rename(race, command, at, limits)
    require_open(race)
    if table.policy.is_heat and command.player not in table.policy.entrants:
        raise Refusal(
            "forbidden", "not_in_heat", "this heat is for the players who were drawn in it"
        )
    # A second identity could otherwise sit down, and draw through the stock for a racer.
    if table.settings.ranked and table.started and not table.policy.is_heat:
        raise Refusal("forbidden", "ranked_started", "a ranked race takes nobody after its start")
    if table.locked and not (command.returning or table.is_host(command.player)):
        raise Refusal("forbidden", "locked", "the host has locked this race")
    require_free_seat(race, limits)
    return [ev.Joined(at, table.seats_given, command.player, name, command.kind, None, None)]


def leave(race: Race, command: cmd.Leave, at: int, _: RaceLimits) -> list[ev.Event]:
    table, seat = race.table, race.seat_of(command.player)
    events: list[ev.Event] = []
    if table.finish:
        return events
    live = table.sessions.get(command.player)
    if command.session not in (None, live) and (live or table.started):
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
    is_new = table.sessions.get(command.player) != command.session
    if is_new and not table.finish and is_participant(race, command.player):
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
    is_host = table.is_host(command.player)
    if not is_host:
        race.own_seat(command.player)
    # A host who only watches holds nobody up, and so has nothing to get ready for.
    watches = command.player in table.sessions and command.player not in table.seat_numbers
    if command.ready and watches and table.revision >= 3 and not table.finish:
        return []
    asks_for_time = is_host and not command.ready and auto_start_at(race) is not None
    if (command.player in table.ready) == command.ready and not asks_for_time:
        return []
    if table.phase == "lobby":
        return [ev.Readied(at, *command)]
    require_open(race)
    if not command.ready:
        raise Refusal("wrong_phase", "countdown_begun", "the countdown has begun")
    return []


def set_awaited(
    race: Race, command: cmd.Await | cmd.Excuse, at: int, _: RaceLimits
) -> list[ev.Event]:
    table, players = race.table, command.players
    if isinstance(command, cmd.Excuse):
        players = tuple(player for player in table.awaited if player not in players)
    return [ev.Awaited(at, players)] if table.phase == "lobby" and players != table.awaited else []


def rename(race: Race, command: cmd.Rename | cmd.Join, at: int, _: RaceLimits) -> list[ev.Event]:
    seat, name = race.seat_of(command.player), clean_text(command.name)
    if seat and seat.who.script is None and seat.who.name != name and race.table.phase == "lobby":
        return [ev.Renamed(at, seat.number, name)]
    return []


def is_participant(race: Race, player: str) -> bool:
    table = race.table
    return (player in table.seat_numbers or table.is_host(player)) and player not in table.banned


def require_not_removed(race: Race, player: str) -> None:
    if player in race.table.banned:
        raise Refusal("forbidden", "removed_from_race", "the host removed you from this race")
