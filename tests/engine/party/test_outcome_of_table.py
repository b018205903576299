"""Who is said to lead or to have won a series, and why."""

from engine.party.events import Score
from engine.party.outcome import outcome
from engine.party.table import add_up
from engine.race.scoring.worth import TeamWorth
from tests.support.party_story import PartyStory


def race(*order, decided=True):
    return [
        Score(x, x.title(), "person", n, decided * (len(order) - n + 1), decided and n == 1)
        for n, x in enumerate(order, 1)
    ]


def told(*matches, rounds):
    said = outcome(add_up(matches), matches, rounds)
    results = {player: result.text for player, result in said.results.items()}
    return said.winners, said.headline.text, [each.key for each in said.reasons], results


def test_nobody_wins_before_the_last_round_nor_an_evening():
    assert told(rounds=3) == ([], "A series of 3 rounds", [], {})
    results = {"ada": "Leads", "bo": "Place 2"}
    assert told(race("ada", "bo"), rounds=2) == ([], "After round 1 of 2", [], results)
    assert told(race("ada", "bo"), rounds=None) == ([], "After race 1", [], results)


def test_a_tie_on_points_goes_to_more_wins_and_says_so():
    assert told(race("ada", "bo", "cy"), race("cy", "bo", "ada"), race("di"), rounds=3) == (
        ["ada", "cy"],
        "Ada and Cy share the series",
        ["reason_more_wins", "reason_equal_totals"],
        {"ada": "Shared the win", "cy": "Shared the win", "bo": "Place 3", "di": "Place 4"},
    )


def test_a_round_that_gave_places_but_no_points_is_named():
    void = race("bo", "ada", decided=False)
    assert told(race("ada", "bo"), void, rounds=2)[:3] == (
        ["ada"],
        "Ada wins the series",
        ["reason_race_without_points"],
    )
    assert told(void, void, rounds=2)[:3] == (
        [],
        "Nobody won the series",
        ["reason_races_without_points"],
    )


def test_only_those_who_counted_for_the_best_team_win_with_it():
    won, lost = TeamWorth(2, 1, True, 2), TeamWorth(1, 2, False, 1)
    ada, bo, cy = race("ada", "bo", "cy")
    match = [ada._replace(team=lost), bo._replace(team=won), cy._replace(team=won, uncounted=True)]
    assert told(match, match, rounds=2)[1::2] == (
        "Team B wins the series",
        {"ada": "Came first, but Team A did not win", "bo": "Won with Team B", "cy": "Place 3"},
    )


def test_a_party_remembers_its_earlier_series():
    story = PartyStory(rounds=1)
    for series in ("PARTY2", "SECOND", "THIRD2"):
        story.race("ada", series=series)
    assert (story.party.past_series, story.party.series) == (("PARTY2", "SECOND"), "THIRD2")
