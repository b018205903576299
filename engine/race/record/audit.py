"""Checks that a log is one that the rules could have written."""

import sys
from typing import assert_never

from engine.game import NotationError, normalise_seed
from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.deadlines import due_event
from engine.race.decide import decide
from engine.race.decide.host import SERVER
from engine.race.evolve import begin, evolve
from engine.race.settings import RaceLimits
from engine.race.state import Race
from engine.refusal import Refusal

# Limits are a server's own choice, so they are no part of what makes a log right.
_NO_LIMITS = RaceLimits(*[sys.maxsize] * len(RaceLimits._fields))


def audited(race: Race | None, event: ev.Event) -> Race:
    """The state after `event`; raises `ValueError` with the reason if it can't have happened."""
    try:
        if race is None:
            return _begin(event)
        expected = _expected(race, event)
    except (Refusal, NotationError) as error:
        raise ValueError(str(error)) from None
    if event != expected:
        if isinstance(event, ev.Finished) and isinstance(expected, ev.Finished):
            raise ValueError("the standings or the end do not follow from the moves")
        raise ValueError("this event can't happen at this point of the match")
    return evolve(race, event)


def _begin(event: ev.Event) -> Race:
    if not isinstance(event, ev.Created):
        raise ValueError("the first event must be the creation of the match")
    if event.seed != normalise_seed(event.seed):
        raise ValueError("the seed is not in its normal form")
    event.settings.checked()
    return begin(event)


def _expected(race: Race, event: ev.Event) -> ev.Event | None:
    if event.at < race.at:
        raise ValueError("its time runs backward")
    if race.due is not None and race.due <= event.at:
        return due_event(race)
    command = _cause(race, event)
    events = decide(race, command, event.at, _NO_LIMITS) if command is not None else []
    return events[-1] if events else None


def _cause(race: Race, event: ev.Event) -> cmd.Command | None:
    """The command that would cause this event, or None if only a deadline or a server can."""
    host = race.info.owner
    arranger = SERVER if race.info.policy.solo else host
    match event:
        case ev.Solved():
            return cmd.RecordPar(event.proven, event.par)
        case ev.SettingsChanged():
            return cmd.ChangeSettings(host, event.settings._asdict())
        case ev.Locked():
            return cmd.Lock(host, event.locked)
        case ev.HostChanged():
            return cmd.HandOver(host, event.host)
        case ev.Joined(script=script):
            if script is None:
                return cmd.Join(event.player, event.name, event.kind, bool(race.info.hosts))
            who = event.player, event.name, event.kind, event.level
            return cmd.AddScripted(arranger, *who, script)
        case ev.Connected():
            return cmd.Connect(event.player, event.session)
        case ev.Disconnected():
            return cmd.Disconnect(event.player, event.session)
        case ev.Readied():
            return cmd.Ready(event.player, event.ready)
        case ev.Postponed():
            return cmd.Postpone(event.starts_by)
        case ev.CountingDown() if race.info.policy.with_round:
            return cmd.StartHeat(event.starts_at)
        case ev.Finished(reason="expired"):
            return cmd.StartHeat(event.at)
        case ev.Finished(reason="idle", by=None):
            return cmd.CloseHeat()
        case ev.CountingDown():
            return cmd.Start(host)
        case ev.Said():
            return cmd.Say(event.player, event.name, event.text, event.key)
        case ev.Finished():
            return cmd.End(event.by)
        case ev.HostsNamed():
            return cmd.NameHosts(event.hosts)
        case ev.Adopted():
            return cmd.Adopt(event.party)
        case ev.Awaited():
            return cmd.Await(event.players)
        case ev.Handicapped():
            return cmd.SetGoals(arranger, event.goals, event.evened, event.lopsided)
        case ev.TeamsChosen():
            return cmd.AssignTeams(host, event.members)
        case ev.HintsAllowed():
            return cmd.AllowHints(event.by or host, event.player, event.allowed)
        case ev.Renamed() | ev.Left() | ev.Resigned() | ev.Helped():
            return _cause_at_seat(race, event)
        case ev.Moved() | ev.Undone() | ev.Rewound():
            return _cause_at_seat(race, event)
        case ev.Created() | ev.Started() | ev.Rematched() | ev.Imported() | ev.Unsealed():
            return None
        case _:
            assert_never(event)


def _cause_at_seat(
    race: Race,
    event: ev.Renamed | ev.Left | ev.Moved | ev.Undone | ev.Resigned | ev.Helped | ev.Rewound,
) -> cmd.Command | None:
    if event.seat not in race.seats:
        raise ValueError("nobody has that seat")
    seat = race.seats[event.seat]
    player = seat.who.player
    if isinstance(event, ev.Left) and event.kicked:
        return cmd.Kick(event.by or race.info.host, player)
    if seat.who.script is not None:
        return None
    match event:
        case ev.Renamed():
            return cmd.Join(player, event.name)
        case ev.Left():
            return cmd.Leave(player)
        case ev.Moved():
            return cmd.Play(player, seat.run.n + 1, event.moves, event.auto)
        case ev.Undone():
            return cmd.Undo(player, seat.run.n + 1)
        case ev.Helped():
            return cmd.TakeHint(player)
        case ev.Rewound():
            return cmd.Rewind(player, seat.run.n + 1, event.gestures)
    return cmd.Resign(player)
