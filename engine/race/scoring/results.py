"""Says what a race's result means for each of its players."""

from collections import Counter
from collections.abc import Mapping

from engine.race.scoring.team_score import team_letter
from engine.race.scoring.worth import Worth
from engine.sentences import Sentence, say

WON = say("result_won", "Won")
SHARED = say("result_shared", "Shared the win")
STOPPED = say("result_stopped", "Stopped")


def results(worths: Mapping[str, Worth], stopped: Sentence = STOPPED) -> dict[str, Sentence]:
    """Each player's result by id, in a race that started. `stopped` can say who stopped it.

    It takes only what the ledger keeps too, so a history says the same once the match is deleted.
    """
    places = Counter(each.place for each in worths.values())
    teams = {each.team for each in worths.values() if each.team}
    winning_teams = sum(team.won for team in teams)

    def result(earned: Worth) -> Sentence:
        team, tied = earned.team if len(teams) > 1 else None, places[earned.place] > 1
        # Only in revision 1 could a removed player win.
        if earned.ended == "removed" and not earned.won:
            return say("result_removed", "Removed")
        if team and earned.uncounted:
            return joined_late(team.team)
        if team and team.won:
            return with_team(team.team, shared=winning_teams > 1)
        if team and earned.won:
            return first_without_team(team.team)
        if earned.won and len(worths) > 1:
            return SHARED if tied else WON
        match earned.ended:
            case "finished" if tied:
                return say("result_tied", "Finished, and shared place {place}", place=earned.place)
            case "finished":
                return say("result_finished", "Finished")
            case "resigned":
                return say("result_resigned", "Resigned")
            case "stopped":
                return stopped
        return say("result_timed_out", "Ran out of time")

    return {player: result(earned) for player, earned in worths.items()}


def joined_late(team: int) -> Sentence:
    return say(
        "result_uncounted", "Joined late, and did not count for Team {team}", team=team_letter(team)
    )


def with_team(team: int, *, shared: bool) -> Sentence:
    if shared:
        return say("result_team_shared", "Shared the win with Team {team}", team=team_letter(team))
    return say("result_team_won", "Won with Team {team}", team=team_letter(team))


def first_without_team(team: int) -> Sentence:
    return say(
        "result_first_without_team",
        "Came first, but Team {team} did not win",
        team=team_letter(team),
    )
