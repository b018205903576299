"""Decides which events a command causes in a tournament, and what happens in it by itself."""

from engine.race import RaceLimits
from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.decide_owner import decide_for_owner, require_room
from engine.tournament.decide_reports import decide_report
from engine.tournament.draw import Group, draw
from engine.tournament.evolve import evolve
from engine.tournament.state import Heat, Tournament

# A tournament in which nothing happens for this long is cancelled.
ABANDONED = milliseconds(90 * DAY)
_AT_ONCE = 0


def decide(state: Tournament, command: cmd.Command, now: int, limits: RaceLimits) -> list[ev.Event]:
    """The events that `command` causes, or a `Refusal`. Repeating a command causes none."""
    at = max(now, state.at)
    if isinstance(command, cmd.Enter):
        return _enter(state, command, at, limits)
    if isinstance(command, cmd.Withdraw):
        can_leave = not state.finish and command.player in state.field
        return [ev.Left(at, command.player, False)] if can_leave else []
    if isinstance(command, cmd.OwnersCommand):
        return decide_for_owner(state, command, at, limits)
    if isinstance(command, cmd.End):
        return [] if state.finish else [ev.Finished(at, True, "operator")]
    return decide_report(state, command, at)


def due_at(state: Tournament) -> int | None:
    """When something next happens by itself: 0 for at once, None for never."""
    if state.finish:
        return None
    if state.phase == "signup" and state.terms.starts_at is not None:
        return state.terms.starts_at
    between_rounds = state.seeded and not state.open_heats
    if _needing_no_race(state) or (between_rounds and not _is_held(state)):
        return _AT_ONCE
    return state.at + ABANDONED


def catch_up(state: Tournament, now: int) -> tuple[Tournament, list[ev.Event]]:
    """Apply every deadline up to `now`, and give its events."""
    events = []
    while (due := due_at(state)) is not None and due <= max(now, state.at):
        at = max(due, state.at)
        events.append(_next_step(state, at) if due == _AT_ONCE else _time_is_up(state, at))
        state = evolve(state, events[-1])
    return state, events


def advance(
    state: Tournament, command: cmd.Command, now: int, limits: RaceLimits
) -> tuple[Tournament, list[ev.Event]]:
    """Decide and apply a command, then the deadlines that it makes due. Call `catch_up` first."""
    events = decide(state, command, now, limits)
    for event in events:
        state = evolve(state, event)
    state, following = catch_up(state, now)
    return state, events + following


def _is_held(state: Tournament) -> bool:
    """A pause holds back the next round, unless there is nothing left to race."""
    if not state.paused or state.rounds_ended < len(state.rounds):
        return False
    field = state.field
    return len(field) > 1 or any(not state.has_raced(player) for player in field)


def _needing_no_race(state: Tournament) -> Heat | None:
    """A waiting heat with nobody left in it, or with one who has raced in an earlier round.

    One who has never raced must still come, so that nobody wins by staying away.
    """
    for heat in state.open_heats if state.gone or len(state.latest_round) == 1 else ():
        left = state.remaining(heat)
        if heat.is_waiting and len(left) <= 1 and all(map(state.has_raced, left)):
            return heat
    return None


def _time_is_up(state: Tournament, at: int) -> ev.Event:
    if state.phase != "signup" or state.terms.starts_at is None:
        return ev.Finished(at, True, "abandoned")
    return ev.Began(at) if len(state.entrants) > 1 else ev.Finished(at, True, "too_few")


def _next_step(state: Tournament, at: int) -> ev.Event:
    if heat := _needing_no_race(state):
        return ev.WalkedOver(at, heat.number, tuple(state.remaining(heat)))
    if state.rounds_ended < len(state.rounds):
        return ev.RoundEnded(at, len(state.rounds))
    field = state.field
    if len(field) > 1:
        return ev.RoundDrawn(at, draw(field, state.terms.heat_size, state.terms.advance))
    if field and len(state.latest_round) != 1:
        return ev.RoundDrawn(at, (Group(_finalists(state), 1),))
    if field:
        return ev.Finished(at, False, "champion")
    if any(heat.order and not heat.is_bye for heats in state.rounds for heat in heats):
        return ev.Finished(at, False, "no_champion")
    return ev.Finished(at, True, "nobody_came")


def _finalists(state: Tournament) -> tuple[str, ...]:
    """The last player left, with those who would have met them in the final, had they stayed."""
    through = {player for heat in state.latest_round for player in heat.advanced}
    fits = 0 < len(through) <= state.terms.heat_size
    return tuple(x for x in state.entrants if x in through) if fits else tuple(state.field)


def _enter(state: Tournament, command: cmd.Enter, at: int, limits: RaceLimits) -> list[ev.Event]:
    if command.player in state.removed:
        raise Refusal(
            "forbidden", "removed_from_tournament", "the organiser removed you from this tournament"
        )
    known = state.entrants.get(command.player)
    if known is None or command.player in state.gone:
        require_room(state, limits)
    elif known.name == command.name or state.phase != "signup":
        return []
    return [ev.Entered(at, *command)]
