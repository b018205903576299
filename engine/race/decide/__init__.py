"""Decides which events a command causes in a match. The time is always an argument."""

from typing import assert_never

from engine.race import commands as cmd
from engine.race.deadlines import due_event
from engine.race.decide import chat, handicaps, heats, help, host, play, players, teams
from engine.race.events import Adopted, Event, Solved, Unsealed
from engine.race.evolve import evolve
from engine.race.settings import RaceLimits
from engine.race.state import Race

DEFAULT_LIMITS = RaceLimits()


def decide(
    race: Race, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> list[Event]:
    """The events that `command` causes, or a `Refusal`. Repeating a command causes none."""
    at = max(now, race.at)
    if isinstance(command, cmd.Play):  # By far the commonest, and quicker than a case.
        return play.play(race, command, at, limits)
    match command:
        case cmd.Undo():
            return play.undo(race, command, at, limits)
        case cmd.Resign():
            return play.resign(race, command, at, limits)
        case cmd.Join():
            return players.join(race, command, at, limits)
        case cmd.Leave():
            return players.leave(race, command, at, limits)
        case cmd.Connect():
            return players.connect(race, command, at, limits)
        case cmd.Disconnect():
            return players.disconnect(race, command, at, limits)
        case cmd.Ready():
            return players.ready(race, command, at, limits)
        case cmd.Say():
            return chat.say(race, command, at, limits)
        case cmd.Rename():
            return players.rename(race, command, at, limits)
        case cmd.Adopt():
            return [] if race.info.party else [Adopted(at, command.party)]
        case cmd.Start():
            return host.start(race, command, at, limits)
        case cmd.ChangeSettings():
            return host.change_settings(race, command, at, limits)
        case cmd.AddScripted():
            return host.add_scripted(race, command, at, limits)
        case cmd.Lock():
            return host.lock(race, command, at, limits)
        case cmd.Kick():
            return host.kick(race, command, at, limits)
        case cmd.HandOver():
            return host.hand_over(race, command, at, limits)
        case cmd.End():
            return host.end(race, command, at, limits)
        case cmd.NameHosts():
            return host.name_hosts(race, command, at, limits)
        case cmd.RestoreHost():
            return host.restore_host(race, command, at, limits)
        case cmd.Await() | cmd.Excuse():
            return players.set_awaited(race, command, at, limits)
        case cmd.ChooseTeam():
            return teams.choose(race, command, at, limits)
        case cmd.AssignTeams():
            return teams.assign(race, command, at, limits)
        case cmd.SetGoals():
            return handicaps.set_goals(race, command, at, limits)
        case cmd.AllowHints():
            return help.allow_hints(race, command, at, limits)
        case cmd.TakeHint():
            return help.take_hint(race, command, at, limits)
        case cmd.Rewind():
            return help.rewind(race, command, at, limits)
        case cmd.RecordPar():
            return _record_par(race, command, at, limits)
        case cmd.Postpone() | cmd.StartHeat() | cmd.CloseHeat():
            return heats.for_round(race, command, at)
        case cmd.Unseal():
            return [Unsealed(at)] if race.info.finish and race.info.policy.sealed else []
        case _:
            assert_never(command)


def catch_up(race: Race, now: int) -> tuple[Race, list[Event]]:
    """Apply every deadline up to `now`, and give its events. Call it around each command."""
    events = []
    while race.due is not None and race.due <= max(now, race.at):
        events.append(due_event(race))
        race = evolve(race, events[-1])
    return race, events


def advance(
    race: Race, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> tuple[Race, list[Event]]:
    """Decide and apply a command, then the deadlines that it makes due. Call `catch_up` first."""
    events = decide(race, command, now, limits)
    for event in events:
        race = evolve(race, event)
    race, following = catch_up(race, now)
    return race, events + following


def _record_par(race: Race, command: cmd.RecordPar, at: int, _: RaceLimits) -> list[Event]:
    info = race.info
    proven = info.proven if info.proven or command.proven is None else command.proven
    if info.par is not None or (proven, command.par) == (info.proven, None):
        return []
    return [Solved(at, proven, command.par)]
