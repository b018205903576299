"""Decides the commands that only a tournament's owner may give."""

from typing import assert_never

from engine.race import RaceLimits
from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.state import Tournament

# Milliseconds after the final for which it can be raced again.
PROTEST_TIME = 3_600_000


def decide_for_owner(
    state: Tournament, command: cmd.OwnersCommand, at: int, limits: RaceLimits
) -> list[ev.Event]:
    if command.player != state.owner:
        raise Refusal("forbidden", "organiser_only", "only the organiser can do that")
    if _is_repeat(state, command):
        return []
    if isinstance(command, cmd.Rerace):
        _require_raceable(state, command.match, at)
        return [ev.Voided(at, command.match)]
    if state.finish:
        raise Refusal("wrong_phase", "tournament_over", "the tournament is over")
    match command:
        case cmd.EnterBot():
            require_room(state, limits)
            if sum(bool(x.level) for x in state.entrants.values()) >= limits.scripted_players:
                raise Refusal(
                    "limit",
                    "too_many_tournament_bots",
                    "a tournament takes {most} bots at most",
                    most=limits.scripted_players,
                )
            return [ev.Entered(at, command.bot, command.name, command.level)]
        case cmd.Remove():
            if command.other not in state.entrants:
                raise Refusal(
                    "not_found", "not_entered", "that player has not entered this tournament"
                )
            return [ev.Left(at, command.other, removed=True)]
        case cmd.Start():
            if len(state.entrants) < 2:
                raise Refusal(
                    "wrong_phase", "too_few_entrants", "a tournament needs two entrants at least"
                )
            return [ev.Began(at)]
        case cmd.Pause():
            return [ev.Paused(at, command.paused)]
        case cmd.Cancel():
            return [ev.Finished(at, cancelled=True)]
        case _:
            assert_never(command)


def require_room(state: Tournament, limits: RaceLimits) -> None:
    if state.phase != "signup":
        raise Refusal("wrong_phase", "sign_up_closed", "the sign-up has closed")
    if len(state.entrants) >= limits.players:
        raise Refusal(
            "limit",
            "tournament_full",
            "the tournament is full: it takes {most} players",
            most=limits.players,
        )


def _is_repeat(state: Tournament, command: cmd.OwnersCommand) -> bool:
    match command:
        case cmd.EnterBot():
            return command.bot in state.entrants or command.bot in state.removed
        case cmd.Remove():
            return command.other in state.removed
        case cmd.Start():
            return state.began_at is not None
        case cmd.Pause():
            return command.paused == state.paused
        case cmd.Rerace():
            return command.match in state.voided
        case cmd.Cancel():
            return state.cancelled
        case _:
            assert_never(command)


def _require_raceable(state: Tournament, code: str, at: int) -> None:
    if state.finish and (state.cancelled or at > state.finish.at + PROTEST_TIME):
        raise Refusal("wrong_phase", "tournament_over", "the tournament is over")
    later_result = False
    for heats in reversed(state.rounds):
        if any(heat.match == code for heat in heats):
            if later_result:
                raise Refusal(
                    "wrong_phase", "heat_stands", "a later heat has ended, so that result stands"
                )
            return
        later_result |= any(heat.is_over and not heat.is_bye for heat in heats)
    raise Refusal("not_found", "not_a_heat", "that match is no heat of this tournament")
