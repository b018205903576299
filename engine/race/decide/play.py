"""Decides a player's own actions: moves, undos and resigning."""

from engine.game import CARDS_IN_GAME, DRAW, IllegalMove
from engine.race.actions import Gesture
from engine.race.commands import Play, Resign, Undo
from engine.race.events import Event, Moved, Resigned, Undone
from engine.race.settings import RaceLimits
from engine.race.state import Race, Seat
from engine.refusal import Refusal

# How many full gestures `auto` can join into one, which an undo takes back in one go.
_AUTO_GESTURES = 16


def play(race: Race, command: Play, at: int, limits: RaceLimits) -> list[Event]:
    n, moves, auto = command.n, command.moves, command.auto
    if not moves:
        raise Refusal("bad_request", "empty_gesture", "a gesture needs at least one move")
    if len(moves) > limits.gesture_moves:
        raise Refusal(
            "limit",
            "gesture_too_long",
            "a gesture holds {most} moves at most",
            most=limits.gesture_moves,
        )
    leading = moves[:-1]
    if DRAW in leading:
        raise Refusal(
            "bad_request", "draw_ends_gesture", "a draw can only be the last move of a gesture"
        )
    seat = race.own_seat(command.player)
    run = seat.run
    if n <= run.n and _is_repeat(seat, n, moves, auto):
        return []
    require_next_action(race, seat, n, limits)
    if auto and run.gestures:
        longest = max(_AUTO_GESTURES * limits.gesture_moves, CARDS_IN_GAME * 2)
        if len(run.gestures.last) + len(moves) > longest:
            raise Refusal(
                "limit", "gesture_full", "that gesture is too long to add to (limit gesture_moves)"
            )
    board = run.board
    try:
        for move in leading:
            board = run.deal.play(board, move)
    except IllegalMove as error:
        raise Refusal("illegal_move", "illegal_move", "{detail}", detail=str(error)) from None
    if reason := board.refusal(moves[-1]):
        raise Refusal("illegal_move", "illegal_move", "{detail}", detail=reason)
    return [Moved(at, seat.number, moves, auto)]


def undo(race: Race, command: Undo, at: int, limits: RaceLimits) -> list[Event]:
    seat = race.own_seat(command.player)
    if _is_repeat(seat, command.n, (), auto=False):
        return []
    require_next_action(race, seat, command.n, limits)
    if refusal := undo_refusal(race, seat):
        raise refusal
    return [Undone(at, seat.number)]


def resign(race: Race, command: Resign, at: int, _: RaceLimits) -> list[Event]:
    seat = race.own_seat(command.player)
    if seat.status == "resigned":
        return []
    require_racing(race, seat)
    return [Resigned(at, seat.number)]


def undo_refusal(race: Race, seat: Seat) -> Refusal | None:
    policy, gestures = race.info.settings.undo, seat.run.gestures
    if policy == "off":
        return Refusal("forbidden", "undo_off", "undo is off in this race")
    if not gestures:
        return Refusal("illegal_move", "nothing_to_undo", "there is nothing to undo")
    if policy == "safe" and DRAW in gestures.last:
        return Refusal("forbidden", "draw_is_final", "a draw can't be undone in this race")
    return None


def _is_repeat(seat: Seat, n: int, moves: Gesture, auto: bool) -> bool:
    if not 1 <= n <= seat.run.n:
        return False
    stored = seat.run.actions[n - 1]
    return stored.moves == moves and stored.auto == auto and not stored.rewound


def require_next_action(race: Race, seat: Seat, n: int, limits: RaceLimits) -> None:
    if n != seat.run.n + 1 and race.info.started:
        raise Refusal(
            "out_of_order", "out_of_order", "the next action is number {next}", next=seat.run.n + 1
        )
    require_racing(race, seat)
    if n > limits.seat_actions:
        raise Refusal(
            "limit",
            "too_many_actions",
            "a seat takes {most} actions at most",
            most=limits.seat_actions,
        )


def require_racing(race: Race, seat: Seat) -> None:
    phase = race.info.phase
    if phase == "finished":
        raise Refusal("wrong_phase", "race_over", "the race is over")
    if phase != "racing":
        raise Refusal("wrong_phase", "not_started", "the race has not started")
    if seat.status != "racing":
        raise Refusal("wrong_phase", "own_race_over", "you have {status}", status=seat.status)
