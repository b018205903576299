"""Decides who is on which team."""

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.decide.host import named_seat, require_host
from engine.race.settings import RaceLimits
from engine.race.state import Race
from engine.refusal import Refusal


def choose(race: Race, command: cmd.ChooseTeam, at: int, _: RaceLimits) -> list[ev.Event]:
    if command.other == command.player:
        race.own_seat(command.player)
    else:
        require_host(race, command.player)
        named_seat(race, command.other)
    return _chosen(race, (ev.Membership(command.other, command.team),), at)


def assign(race: Race, command: cmd.AssignTeams, at: int, _: RaceLimits) -> list[ev.Event]:
    require_host(race, command.player)
    return _chosen(race, command.members, at)


def team_count(race: Race) -> int:
    """How many teams the race has. Refuses a race that has none."""
    if race.info.settings.teams is None:
        raise Refusal("bad_request", "no_teams", "this race has no teams: its host can set them")
    return race.info.settings.teams


def _chosen(race: Race, members: tuple[ev.Membership, ...], at: int) -> list[ev.Event]:
    info, count = race.info, team_count(race)
    if not all(1 <= team <= count for _, team in members):
        raise Refusal("bad_request", "no_such_team", "team must be from 1 to {most}", most=count)
    if info.phase == "lobby":
        changes = tuple(each for each in members if info.chosen_teams.get(each.player) != each.team)
        return [ev.TeamsChosen(at, changes)] if changes else []
    if any(info.teams.get(player) != team for player, team in members):
        raise Refusal("wrong_phase", "teams_in_lobby", "teams can only be changed in the lobby")
    return []
