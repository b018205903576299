"""Who is on which team, and a score that gives size no edge."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from engine.race import Settings, read_record, worth, write_record
from engine.race.commands import ChangeSettings, ChooseTeam, End, Kick, Leave, Ready, Resign
from engine.race.record.audit import audited
from engine.race.scoring.standings import team_standings, uncounted
from engine.race.scoring.team_score import Contribution, scored
from engine.race.scoring.worth import team_worth
from engine.race.teams import balanced
from tests.support.story import Story, draws

RACES = 2000


def story_of(*players, **settings):
    return Story(*players, **settings)


@pytest.mark.parametrize(
    "sizes", [(1, 9), (2, 3), (1, 3, 6), (2, 2, 8), (2, 3, 4, 5), (3,) * 7 + (2,)]
)
def test_among_equal_players_size_gives_no_edge(sizes):
    chance = random.Random(7)
    field = [team for team, size in enumerate(sizes, 1) for _ in range(size)]
    wins, lead = Counter(), Counter()
    for _ in range(RACES):
        chance.shuffle(field)
        rows = scored([Contribution(team, place, 0) for place, team in enumerate(field, 1)])
        first = [row.team for row in rows if row.place == 1]
        for row in rows:
            wins[row.team] += (row.team in first) / len(first) / RACES
            ahead = sum((x.place > row.place) - (x.place < row.place) for x in rows)
            lead[row.team] += ahead / (len(sizes) - 1) / RACES
    assert max(abs(share - 1 / len(sizes)) for share in wins.values()) < 0.04, wins
    assert max(map(abs, lead.values())) < 0.05, lead


def test_balancing_evens_sizes_and_ratings():
    chance = random.Random(1)
    for players, count in [(0, 2), (1, 3), (7, 2), (12, 3), (24, 8), (1000, 7)]:
        ratings = {str(n): chance.gauss(1500, 200) for n in range(players)}
        teams = dict(balanced(ratings, count))
        groups = [[ratings[x] for x in teams if teams[x] == n + 1] for n in range(count)]
        assert teams.keys() == ratings.keys()
        assert max(map(len, groups)) - min(map(len, groups)) <= 1
        means = [fmean(group) for group in groups if group] or [0]
        assert max(means) - min(means) < 100


def test_teams_are_dealt_chosen_and_regrouped():
    story = story_of("ada", "bo", "cy")
    assert story.refused(ChooseTeam("bo", "bo", 1), "no teams") == "bad_request"
    story.when(Ready("bo"))
    story.when(ChangeSettings("ada", {"teams": 2}))
    story.add("robo", draws(2, every=3000))
    assert story.info.teams == {"ada": 1, "bo": 2, "cy": 1, "robo": 2} and not story.info.ready
    assert story.when(ChooseTeam("cy", "cy", 2)) and not story.when(ChooseTeam("cy", "cy", 2))
    for command, code in [
        (ChooseTeam("bo", "cy", 1), "forbidden"),
        (ChooseTeam("eve", "eve", 1), "forbidden"),
        (ChooseTeam("ada", "eve", 1), "not_found"),
        (ChooseTeam("bo", "bo", 3), "bad_request"),
        (ChangeSettings("ada", {"teams": 9}), "bad_request"),
    ]:
        assert story.refused(command) == code
    story.when(ChangeSettings("ada", {"teams": 4}))
    assert story.info.teams == {"ada": 1, "bo": 3, "cy": 2, "robo": 4}
    story.when(ChooseTeam("ada", "robo", 4))
    story.when(ChangeSettings("ada", {"teams": 3}))
    story.when(Leave("cy"))
    story.arrive("cy")
    assert story.info.teams == {"ada": 1, "bo": 3, "cy": 2, "robo": 1}
    story.when(ChangeSettings("ada", {"teams": None}))
    assert not story.info.teams and story.info.settings == Settings(countdown=0)


def test_latecomers_and_removed_players_sink_no_team_and_the_record_verifies():
    story = story_of("ada", "bo", "cy", "di", teams=3, goal=4)
    story.when(ChooseTeam("cy", "cy", 2))
    story.start().wait(1000)
    assert [(x.team, x.place, x.score) for x in team_standings(story.race)] == [
        (1, 1, 0),
        (2, 1, 0),
    ]
    assert story.refused(ChooseTeam("bo", "bo", 1)) == "wrong_phase"
    for late in ("eve", "flo", "gil"):
        story.arrive(late)
    story.when(Kick("ada", "cy"))
    story.play_until("bo", 4)
    story.play_until("ada", 3)
    story.play_until("eve", 2)
    story.when(Resign("ada"))
    story.when(End("ada"))
    finish = story.info.finish
    assert [(x.team, x.score, x.size) for x in finish.teams] == [
        (2, 4, 1),
        (1, -0.71, 2),
        (3, -2.12, 2),
    ]
    assert [(x.won, x.points) for x in team_worth(story.race).values()] == [
        (True, 3),
        (False, 2),
        (False, 1),
    ]
    assert uncounted(story.race) == {"cy", "gil"}
    assert worth(story.race)["gil"].team.team == story.info.teams["gil"]
    assert read_record(write_record(story.log)[0]).info.finish == finish
    before = None
    for event in story.log[:-1]:
        before = audited(before, event)
    with pytest.raises(ValueError, match="do not follow"):
        audited(before, replace(finish, teams=finish.teams[::-1]))


def test_a_team_needs_a_rival_to_win_but_its_host_may_remove_one():
    for rivals_team in (1, 2):
        story = story_of("ada", "bo", "cy", teams=2, goal=3)
        for rival in ("bo", "cy"):
            story.when(ChooseTeam("ada", rival, rivals_team))
        story.start().play_until("cy", 2)
        story.when(Kick("ada", "cy"))
        story.play_until("ada", 3)
        story.when(End("ada"))
        assert team_worth(story.race)[1][1:3] == (1, rivals_team == 2)
