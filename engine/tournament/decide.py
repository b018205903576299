"""Decides which events a command causes in a tournament, and what happens in it by itself."""

from typing import assert_never

from engine.race import RaceLimits
from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.decide_owner import decide_for_owner, require_room
from engine.tournament.draw import draw
from engine.tournament.evolve import evolve
from engine.tournament.state import Tournament

# A tournament in which nothing happens for this long is cancelled.
ABANDONED = milliseconds(90 * DAY)
_AT_ONCE = 0


def decide(state: Tournament, command: cmd.Command, now: int, limits: RaceLimits) -> list[ev.Event]:
    """The events that `command` causes, or a `Refusal`. Repeating a command causes none."""
    at = max(now, state.at)
    if isinstance(command, cmd.Enter):
        return _enter(state, command, at, limits)
    if isinstance(command, cmd.Withdraw):
        return [ev.Left(at, command.player, False)] if _can_leave(state, command.player) else []
    if isinstance(command, cmd.OwnersCommand):
        return decide_for_owner(state, command, at, limits)
    event = _reported(state, command, at)
    return [event] if event else []


def due_at(state: Tournament) -> int | None:
    """When something next happens by itself: 0 for at once, None for never."""
    if state.finish:
        return None
    if state.phase == "signup" and state.terms.starts_at is not None:
        return state.terms.starts_at
    between_rounds = state.seeded and not state.heats_in_hand
    held = state.paused and state.rounds_ended == len(state.rounds) and len(state.field) > 1
    return _AT_ONCE if between_rounds and not held else state.at + ABANDONED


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


def _time_is_up(state: Tournament, at: int) -> ev.Event:
    is_start = state.phase == "signup" and state.terms.starts_at is not None
    return ev.Began(at) if is_start and len(state.entrants) > 1 else ev.Finished(at, True)


def _next_step(state: Tournament, at: int) -> ev.Event:
    if state.rounds_ended < len(state.rounds):
        return ev.RoundEnded(at, len(state.rounds))
    if len(field := state.field) > 1:
        return ev.RoundDrawn(at, draw(field, state.terms.heat_size, state.terms.advance))
    raced = any(heat.order and not heat.is_bye for heats in state.rounds for heat in heats)
    return ev.Finished(at, cancelled=not (raced or field))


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


def _can_leave(state: Tournament, player: str) -> bool:
    return not state.finish and player in state.field


def _reported(state: Tournament, report: cmd.Report, at: int) -> ev.Event | None:
    """The event for a node's report, or None if the report is a repeat or comes too late."""
    match report:
        case cmd.Seed(ratings):
            if state.seeded or state.phase != "running":
                return None
            levels = {player: each.level or 0 for player, each in state.entrants.items()}
            order = sorted(levels, key=lambda x: (levels[x] > 0, -(levels[x] or ratings.get(x, 0))))
            return ev.Seeded(at, tuple(order))
        case cmd.Deal(heats, seed):
            undealt = tuple(heat.number for heat in state.heats_in_hand if not heat.deal)
            return ev.Dealt(at, seed) if undealt and undealt == heats else None
        case cmd.OpenHeats(openings):
            opened = {heat.match for heats in state.rounds for heat in heats}
            known = opened | state.sealed | state.to_reveal | state.voided
            new = tuple(each for each in openings if each.match not in known)
            return ev.HeatsOpened(at, new) if new else None
        case cmd.EndHeat(code, places):
            heat = next((heat for heat in state.heats_in_hand if heat.match == code), None)
            if heat is None:
                return None
            # The players are in order of seed, so a tie goes to the better one.
            raced = (x for x in heat.players if x in places and x not in state.gone)
            return ev.HeatEnded(at, code, tuple(sorted(raced, key=places.__getitem__)))
        case cmd.RedoHeat(code):
            is_in_hand = any(heat.match == code for heat in state.heats_in_hand)
            return ev.Voided(at, code) if is_in_hand else None
        case cmd.Reveal(matches):
            return None if state.to_reveal.isdisjoint(matches) else ev.Revealed(at, matches)
        case _:
            assert_never(report)
