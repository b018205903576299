"""Says who leads or has won a table of points, and why its rows are in their order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.outcome import NAMES_LISTED, Outcome
from engine.party.events import Score
from engine.party.table import TeamTotal, Total, add_up_teams
from engine.race.scoring import results
from engine.race.scoring.team_score import team_letter
from engine.sentences import Sentence, say

_Matches = Sequence[Sequence[Score]]


def outcome(rows: Sequence[Total], matches: _Matches, rounds: int | None) -> Outcome:
    """`rows` are what `matches` add up to, under the names to show.

    A series has `rounds`, and winners once they are played. An evening only ever has leaders.
    """
    teams = add_up_teams(matches)
    teams = teams if len(teams) > 1 else []
    best = [row for row in rows if _is_best(row)]
    best_teams = [row.team for row in teams if _is_best(row)]
    reasons = [*_ties(teams, rows), *_without_points(matches)]
    if rounds is None or len(matches) < rounds:
        own = {row.player: _so_far(row, len(best)) for row in rows}
        return Outcome([], [], _progress(len(matches), rounds), reasons, own)
    headline = _team_headline(best_teams) if teams else _headline([row.name for row in best])
    counted = {
        (score.player, score.team.team)
        for match in matches
        for score in match
        if score.team and not score.uncounted
    }

    def result(row: Total) -> Sentence:
        if teams and row.team in best_teams and (row.player, row.team) in counted:
            return results.with_team(row.team, shared=len(best_teams) > 1)
        if not _is_best(row):
            return _placed(row)
        if teams and row.team and row.team not in best_teams:
            return results.first_without_team(row.team)
        return results.SHARED if len(best) > 1 else results.WON

    own = {row.player: result(row) for row in rows}
    return Outcome([row.player for row in best], best_teams, headline, reasons, own)


def _is_best(row: Total | TeamTotal) -> bool:
    return row.place == 1 and row.points > 0


def _so_far(row: Total, leaders: int) -> Sentence:
    if not _is_best(row):
        return _placed(row)
    if leaders > 1:
        return say("result_shares_lead", "Shares the lead")
    return say("result_leads", "Leads")


def _placed(row: Total) -> Sentence:
    if not row.points:
        return say("result_no_points", "No points")
    return say("result_placed", "Place {place}", place=row.place)


def _progress(played: int, rounds: int | None) -> Sentence:
    if rounds and played:
        return say(
            "outcome_after_round", "After round {played} of {rounds}", played=played, rounds=rounds
        )
    if rounds:
        return say("outcome_series_ahead", "A series of {rounds} rounds", rounds=rounds)
    if played:
        return say("outcome_after_race", "After race {played}", played=played)
    return say("outcome_no_race_yet", "No race has counted yet")


def _headline(names: list[str]) -> Sentence:
    if not names:
        return say("outcome_series_no_winner", "Nobody won the series")
    if len(names) == 1:
        return say("outcome_series_won", "{name} wins the series", name=names[0])
    if len(names) <= NAMES_LISTED:
        return say("outcome_series_shared", "{names} share the series", names=names)
    return say(
        "outcome_series_shared_by_many", "{count} players share the series", count=len(names)
    )


def _team_headline(teams: list[int]) -> Sentence:
    letters = list(map(team_letter, teams))
    if not letters:
        return say("outcome_series_no_team_won", "No team wins the series")
    if len(letters) == 1:
        return say("outcome_series_team_won", "Team {team} wins the series", team=letters[0])
    return say("outcome_series_teams_shared", "Teams {teams} share the series", teams=letters)


def _ties(*tables: Sequence[Total | TeamTotal]) -> Iterator[Sentence]:
    level = [(a, b) for rows in tables for a, b in pairwise(rows) if a.points == b.points > 0]
    if any(ahead.place != behind.place for ahead, behind in level):
        yield say("reason_more_wins", "With equal points, whoever won more races is ahead.")
    if any(ahead.place == behind.place for ahead, behind in level):
        yield say("reason_equal_totals", "Equal points and wins share a place.")


def _without_points(matches: _Matches) -> Iterator[Sentence]:
    """Explains the races that gave no points, since the table still shows their places."""
    numbers = [str(n) for n, match in enumerate(matches, 1) if not any(x.points for x in match)]
    if len(numbers) == 1:
        yield say(
            "reason_race_without_points",
            "Race {number} decided nothing, so its places gave no points.",
            number=int(numbers[0]),
        )
    elif numbers:
        yield say(
            "reason_races_without_points",
            "Races {numbers} decided nothing, so their places gave no points.",
            numbers=numbers,
        )
