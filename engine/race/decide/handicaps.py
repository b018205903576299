"""Decides players' own goals."""

from engine.game import CARDS_IN_GAME
from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.decide.host import require_host_in_lobby, require_revision_3
from engine.race.settings import LEAST_GOAL, RaceLimits
from engine.race.state import Race
from engine.refusal import Refusal


def set_goals(race: Race, command: cmd.SetGoals, at: int, _: RaceLimits) -> list[ev.Event]:
    info = race.info
    require_may_handicap(race, command.player)
    require_possible_goals(command.goals)
    # The race's own goal is no handicap, and so follows when that changes.
    goals = {x: None if goal == info.settings.goal else goal for x, goal in command.goals}
    changes = tuple(ev.Handicap(x, goal) for x, goal in goals.items() if goal != info.goals.get(x))
    if not changes and command.lopsided == info.lopsided:
        return []
    return [ev.Handicapped(at, changes, command.evened, command.lopsided)]


def require_possible_goals(goals: tuple[ev.Handicap, ...]) -> None:
    if any(x.goal is not None and not LEAST_GOAL <= x.goal <= CARDS_IN_GAME for x in goals):
        raise Refusal(
            "bad_request",
            "out_of_range",
            "{setting} must be from {least} to {most}",
            setting="goal",
            least=LEAST_GOAL,
            most=CARDS_IN_GAME,
        )


def require_may_handicap(race: Race, player: str) -> None:
    require_host_in_lobby(race, player)
    if race.info.settings.ranked:
        raise Refusal("bad_request", "ranked_handicap", "a ranked race has one goal for everyone")
    require_revision_3(race)


def may_have_goal(race: Race, player: str) -> bool:
    """Whether the host can name this player: one who is seated, or whom the lobby expects."""
    return player in race.info.seat_numbers or player in race.info.awaited
