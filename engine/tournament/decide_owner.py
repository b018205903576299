"""Decides the commands that only a tournament's owner may give."""

from typing import assert_never

from engine.race import RaceLimits
from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.state import Heat, Tournament

# Milliseconds after the final for which it can be raced again.
PROTEST_TIME = 3_600_000


def decide_for_owner(
    state: Tournament, command: cmd.OwnersCommand, at: int, limits: RaceLimits
) -> list[ev.Event]:
    if command.player != state.owner:
        raise Refusal("forbidden", "organiser_only", "only the organiser can do that")
    if state.owner_barred:
        raise Refusal("forbidden", "banned", "this server's operator has banned you")
    if _is_repeat(state, command):
        return []
    if state.terms.settings.ranked and any(x.starts_at for x in _heats_hit(state, command)):
        raise Refusal(
            "forbidden",
            "ranked_heat_under_way",
            "nobody can stop a ranked heat: you can do that once it is over",
        )
    if isinstance(command, cmd.Rerace):
        _require_raceable(state, command.match, at)
        return [ev.Voided(at, command.match)]
    if state.finish:
        raise Refusal("wrong_phase", "tournament_over", "the tournament is over")
    match command:
        case cmd.Edit():
            if state.phase != "signup":
                raise Refusal(
                    "wrong_phase",
                    "tournament_started",
                    "the tournament has started, so its time and settings can't change",
                )
            return [ev.Edited(at, state.terms.changed(command.changes).checked(at, limits.players))]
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
            if command.other == state.owner:
                raise Refusal(
                    "bad_request", "withdraw_instead", "to leave the tournament yourself, withdraw"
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
            return [ev.Finished(at, True, "organiser")]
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
        case cmd.Edit():
            return state.terms.changed(command.changes) == state.terms
        case cmd.EnterBot():
            return command.bot in state.entrants or command.bot in state.removed
        case cmd.Remove():
            return command.other in state.removed or command.other in state.gone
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


def _heats_hit(state: Tournament, command: cmd.OwnersCommand) -> list[Heat]:
    """The current heats that a command would end, or take a player out of."""
    match command:
        case cmd.Remove():
            return [heat] if (heat := state.heat_of(command.other)) else []
        case cmd.Rerace() if any(x.match == command.match for x in state.latest_round):
            return [x for x in state.open_heats if x.match == command.match]
        case cmd.Rerace() | cmd.Cancel():
            return state.open_heats
        case _:
            return []


def _require_raceable(state: Tournament, code: str, at: int) -> None:
    if state.finish and (state.cancelled or at > state.finish.at + PROTEST_TIME):
        raise Refusal("wrong_phase", "tournament_over", "the tournament is over")
    later_result = False
    for heats in reversed(state.rounds):
        if heat := next((heat for heat in heats if heat.match == code), None):
            if later_result:
                raise Refusal(
                    "wrong_phase", "heat_stands", "a later heat has ended, so that result stands"
                )
            if heat.is_unraced or not state.remaining(heat):
                raise Refusal(
                    "wrong_phase", "heat_deserted", "too few of its players are left to race it"
                )
            return
        later_result |= any(x.is_over and not (x.is_bye or x.is_unraced) for x in heats)
    raise Refusal("not_found", "not_a_heat", "that match is no heat of this tournament")
