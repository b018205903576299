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
    info, name = race.info, clean_text(command.name)
    require_not_removed(race, command.player)
    if race.seat_of(command.player):
        return rename(race, command, at, limits)
    require_open(race)
    if info.policy.is_heat and command.player not in info.policy.entrants:
        raise Refusal(
            "forbidden", "not_in_heat", "this heat is for the players who were drawn in it"
        )
    # A second identity could otherwise sit down, and draw through the stock for a racer.
    if info.settings.ranked and info.started and not info.policy.is_heat:
        raise Refusal("forbidden", "ranked_started", "a ranked race takes nobody after its start")
    if info.locked and not (command.returning or info.is_host(command.player)):
        raise Refusal("forbidden", "locked", "the host has locked this race")
    require_free_seat(race, limits)
    return [ev.Joined(at, info.seats_given, command.player, name, command.kind, None, None)]


def leave(race: Race, command: cmd.Leave, at: int, _: RaceLimits) -> list[ev.Event]:
    info, seat = race.info, race.seat_of(command.player)
    events: list[ev.Event] = []
    if info.finish:
        return events
    live = info.sessions.get(command.player)
    if command.session not in (None, live) and (live or info.started):
        return events
    if command.player == info.host and (host := next_host(race)):
        events.append(ev.HostChanged(at, host))
    if seat is None or seat.who.script is not None:
        return events
    if info.policy.solo and info.phase == "countdown":
        # The seat stays, or the opening board could be seen without using the attempt up.
        return events
    if not info.started:
        events.append(ev.Left(at, seat.number, kicked=False))
    elif seat.status == "racing":
        events.append(ev.Resigned(at, seat.number))
    return events


def connect(race: Race, command: cmd.Connect, at: int, _: RaceLimits) -> list[ev.Event]:
    info = race.info
    is_new = info.sessions.get(command.player) != command.session
    if is_new and not info.finish and is_participant(race, command.player):
        return [ev.Connected(at, *command)]
    return []


def disconnect(race: Race, command: cmd.Disconnect, at: int, _: RaceLimits) -> list[ev.Event]:
    """Note that a player has gone, unless they have already come back on a newer socket."""
    info = race.info
    if info.finish or info.sessions.get(command.player) != command.session:
        return []
    if info.policy.unseats_absent and info.phase == "lobby":
        # The next to come must not be matched with someone who has gone.
        return [ev.Left(at, info.seat_numbers[command.player], kicked=False)]
    return [ev.Disconnected(at, *command)]


def ready(race: Race, command: cmd.Ready, at: int, _: RaceLimits) -> list[ev.Event]:
    info = race.info
    is_host = info.is_host(command.player)
    if not is_host:
        race.own_seat(command.player)
    # A host who only watches holds nobody up, and so has nothing to get ready for.
    watches = command.player in info.sessions and command.player not in info.seat_numbers
    if command.ready and watches and info.revision >= 3 and not info.finish:
        return []
    asks_for_time = is_host and not command.ready and auto_start_at(race) is not None
    if (command.player in info.ready) == command.ready and not asks_for_time:
        return []
    if info.phase == "lobby":
        return [ev.Readied(at, *command)]
    require_open(race)
    if not command.ready:
        raise Refusal("wrong_phase", "countdown_begun", "the countdown has begun")
    return []


def set_awaited(
    race: Race, command: cmd.Await | cmd.Excuse, at: int, _: RaceLimits
) -> list[ev.Event]:
    info, players = race.info, command.players
    if isinstance(command, cmd.Excuse):
        players = tuple(player for player in info.awaited if player not in players)
    return [ev.Awaited(at, players)] if info.phase == "lobby" and players != info.awaited else []


def rename(race: Race, command: cmd.Rename | cmd.Join, at: int, _: RaceLimits) -> list[ev.Event]:
    seat, name = race.seat_of(command.player), clean_text(command.name)
    if seat and seat.who.script is None and seat.who.name != name and race.info.phase == "lobby":
        return [ev.Renamed(at, seat.number, name)]
    return []


def is_participant(race: Race, player: str) -> bool:
    info = race.info
    return (player in info.seat_numbers or info.is_host(player)) and player not in info.banned


def require_not_removed(race: Race, player: str) -> None:
    if player in race.info.banned:
        raise Refusal("forbidden", "removed_from_race", "the host removed you from this race")
