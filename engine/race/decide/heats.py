"""Decides what a tournament asks of one of its heats."""

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.deadlines import count_down
from engine.race.scoring.standings import finish
from engine.race.state import Race


def for_round(
    race: Race, command: cmd.Postpone | cmd.StartHeat | cmd.CloseHeat, at: int
) -> list[ev.Event]:
    info = race.info
    if isinstance(command, cmd.CloseHeat):
        is_open = info.policy.with_round and info.phase == "racing"
        return [finish(race, at, "idle")] if is_open else []
    if not info.policy.with_round or info.phase != "lobby":
        return []
    if isinstance(command, cmd.Postpone):
        is_later = command.starts_by > (info.policy.starts_by or 0)
        return [ev.Postponed(at, command.starts_by)] if is_later else []
    if not race.seats:
        return [finish(race, at, "expired")]
    # A heat that hears of the start too late, as after a crash, gets a countdown of its own.
    is_in_time = command.starts_at >= at
    return [ev.CountingDown(at, command.starts_at) if is_in_time else count_down(race, at)]
