"""Decides who gets help in a race: hints, and a way back to a position that can be won."""

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.decide.handicaps import may_have_goal
from engine.race.decide.host import require_host, require_open, require_revision_3
from engine.race.decide.play import require_next_action, require_racing
from engine.race.settings import RaceLimits
from engine.race.state import MatchInfo, Race, Seat
from engine.refusal import Refusal


def is_open_to_all(info: MatchInfo, now: int) -> bool:
    """Whether everyone still racing gets help, because it can no longer change who wins."""
    return info.won_at is not None and now >= info.won_at and _can_have_help(info)


def allow_hints(race: Race, command: cmd.AllowHints, at: int, _: RaceLimits) -> list[ev.Event]:
    info, (player, other, allowed) = race.info, command
    require_host(race, player)
    require_revision_3(race)
    _require_can_have_help(info)
    require_open(race)
    seat = race.seat_of(other)
    if not may_have_goal(race, other) or (seat and seat.who.script is not None):
        raise Refusal("not_found", "not_in_race", "that player is not in this race")
    if allowed == (other in info.hints_for):
        return []
    if seat and info.started:
        require_racing(race, seat)
    if allowed and player == other and info.phase != "lobby":
        raise Refusal(
            "wrong_phase", "own_hints_in_lobby", "you can allow yourself hints only in the lobby"
        )
    return [ev.HintsAllowed(at, other, allowed, None if player == info.owner else player)]


def take_hint(race: Race, command: cmd.TakeHint, at: int, _: RaceLimits) -> list[ev.Event]:
    """Only a player's first hint is logged."""
    info, seat = race.info, race.own_seat(command.player)
    require_racing(race, seat)
    if not (command.player in info.hints_for or is_open_to_all(info, at)):
        raise no_hints()
    return [] if seat.number in info.helped else [ev.Helped(at, seat.number)]


def rewind(race: Race, command: cmd.Rewind, at: int, limits: RaceLimits) -> list[ev.Event]:
    seat, n = race.own_seat(command.player), command.n
    if 1 <= n <= seat.run.n and seat.run.actions[n - 1].rewound:
        return []
    require_may_rewind(race, command.player, at)
    require_next_action(race, seat, n, limits)
    if not 1 <= command.gestures <= len(seat.run.gestures):
        raise Refusal("illegal_move", "nothing_to_undo", "there is nothing to undo")
    return [ev.Rewound(at, seat.number, command.gestures)]


def require_may_rewind(race: Race, player: str, now: int) -> Seat:
    seat = race.own_seat(player)
    _require_can_have_help(race.info)
    require_racing(race, seat)
    if not is_open_to_all(race.info, now):
        raise Refusal(
            "wrong_phase", "help_after_winner", "you can go back once the race has its winner"
        )
    return seat


def no_hints() -> Refusal:
    return Refusal("forbidden", "no_hints", "there are no hints in a race")


def _can_have_help(info: MatchInfo) -> bool:
    policy = info.policy
    is_shared = policy.solo or policy.sealed or policy.sealed_until is not None
    return info.revision >= 3 and not (info.settings.ranked or is_shared)


def _require_can_have_help(info: MatchInfo) -> None:
    if not _can_have_help(info):
        raise Refusal(
            "forbidden",
            "no_help",
            "there is no help in a ranked race, or on a deal that others can still play",
        )
