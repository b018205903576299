"""From a match and a command to events, or a `Refusal`. The time is always an argument."""

from collections.abc import Callable
from typing import Any

from engine.race import commands as cmd
from engine.race import decide_company, decide_host, decide_play
from engine.race.deadlines import due_event
from engine.race.events import Event, Solved
from engine.race.evolve import evolve
from engine.race.settings import RaceLimits
from engine.race.state import Race

DEFAULT_LIMITS = RaceLimits()


def decide(
    race: Race, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> list[Event]:
    """A repeat of what has already happened gives no events."""
    return _DECIDERS[type(command)](race, command, max(now, race.at), limits)


def catch_up(race: Race, now: int) -> tuple[Race, list[Event]]:
    """Let everything happen that is due by `now`. Call it before and after each command."""
    events = []
    while race.due is not None and race.due <= max(now, race.at):
        events.append(due_event(race))
        race = evolve(race, events[-1])
    return race, events


def advance(
    race: Race, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> tuple[Race, list[Event]]:
    """Decide a command on a match that is caught up, with all that follows from it at once."""
    events = decide(race, command, now, limits)
    for event in events:
        race = evolve(race, event)
    race, following = catch_up(race, now)
    return race, events + following


def _record_par(race: Race, command: cmd.RecordPar, at: int, _: RaceLimits) -> list[Event]:
    table = race.table
    proven = table.proven if table.proven or command.proven is None else command.proven
    if table.par is not None or (proven, command.par) == (table.proven, None):
        return []
    return [Solved(at, proven, command.par)]


_DECIDERS: dict[type, Callable[[Race, Any, int, RaceLimits], list[Event]]] = {
    cmd.Play: decide_play.play,
    cmd.Undo: decide_play.undo,
    cmd.Resign: decide_play.resign,
    cmd.Join: decide_company.join,
    cmd.Leave: decide_company.leave,
    cmd.Connect: decide_company.connect,
    cmd.Disconnect: decide_company.disconnect,
    cmd.Ready: decide_company.ready,
    cmd.Say: decide_company.say,
    cmd.Rematch: decide_company.rematch,
    cmd.Start: decide_host.start,
    cmd.ChangeSettings: decide_host.change_settings,
    cmd.AddScripted: decide_host.add_scripted,
    cmd.Lock: decide_host.lock,
    cmd.Kick: decide_host.kick,
    cmd.HandOver: decide_host.hand_over,
    cmd.End: decide_host.end,
    cmd.RecordPar: _record_par,
}
