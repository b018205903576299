"""What a finished race is said to mean, and why."""

import pytest

from engine.game import DRAW
from engine.race import MatchPolicy, Origin, outcome
from engine.race.commands import ChooseTeam, End, Kick, NameHosts, Resign
from engine.race.waiting import IDLE_RACERS
from tests.support.story import LINE, T0, Story, moves_to, paced, racing, reach, told


def test_a_plain_win_needs_no_reason():
    story = racing("ada", "bo", "cy", goal=4)
    reach(story, bo=4, ada=4, cy=2)
    story.when(Resign("cy"))
    assert told(story) == ("Bo wins", [], {"bo": "Won", "ada": "Finished", "cy": "Resigned"})
    assert outcome(story.race).headline[:2] == ("outcome_won", {"name": "Bo"})


def test_the_winner_of_a_round_is_not_called_the_winner():
    story = racing(goal=2, grace=0)
    reach(story, bo=2)
    race = story.race._replace(info=story.info._replace(origin=Origin("series", "SERIES")))
    assert outcome(race).headline.text == "Bo wins the round"


@pytest.mark.parametrize(
    ("players", "headline"),
    [("ab", "A and B share the win"), ("abcd", "4 players share the win")],
)
def test_a_shared_win(players, headline):
    story = racing(*players, goal=2)
    for player in players:
        story.play_until(player, 2)
    assert told(story)[:2] == (headline, ["reason_equal_results"])
    assert set(told(story).results.values()) == {"Shared the win"}


def test_results_that_look_equal_are_explained():
    story = racing("ada", "bo", "cy", "di", goal=4, time_limit=60)
    story.play_until("ada", 4)
    story.wait(3)
    story.play_until("bo", 4)
    reach(story, cy=2, di=2)
    story.wait(60_000)
    assert told(story).reasons == ["reason_time_limit", "reason_milliseconds", "reason_there_first"]
    assert told(story).results["di"] == "Ran out of time"


def test_revision_1_ordered_equal_results_by_arrival():
    story = racing(revision=1, goal=2)
    story.play_until("bo", 2)
    story.play_until("ada", 2)
    assert told(story)[:2] == ("Bo wins", ["reason_order_of_arrival"])


@pytest.mark.parametrize(
    ("moves", "reason"), [([], "reason_nobody_moved"), ([DRAW], "reason_no_card_home")]
)
def test_a_race_without_a_winner_says_why(moves, reason):
    story = racing(time_limit=1)
    for move in moves:
        story.play("bo", move)
    story.wait(1000)
    assert told(story)[:2] == ("No winner", ["reason_time_limit", reason])


def test_a_race_that_never_started():
    ended, expired = Story("ada", "bo"), Story("ada")
    ended.when(End("ada"))
    expired.wait(2 * 86_400_000)
    assert told(ended)[:2] == ("The race never started", ["reason_ended_by"])
    assert told(expired) == ("The race never started", ["reason_expired"], {"ada": "Did not race"})


def test_a_game_alone_beats_nobody():
    story = racing("ada", goal=2)
    reach(story, ada=2)
    assert told(story) == ("Ada reached the goal", [], {"ada": "Finished"})


def test_a_host_who_removes_a_bot_that_has_moved_and_comes_first_wins():
    story = Story("ada", goal=4)
    story.add("robo", paced(LINE[: moves_to(4)], every=1000))
    story.start().wait(1500)
    assert story.seat("robo").run.n
    story.when(Kick("ada", "robo"))
    reach(story, ada=4)
    assert told(story) == ("Ada wins", ["reason_removed_last"], {"ada": "Won", "robo": "Removed"})


def test_a_win_by_ones_ghost_is_not_ones_own():
    story = Story("ada", goal=2)
    story.add("bo", paced(LINE[: moves_to(2)], every=1), kind="ghost")
    reach(story.start(), ada=2)
    assert told(story).headline == "Bo's ghost wins"


def test_bots_that_play_out_at_once_are_explained():
    story = Story("ada", goal=4)
    story.add("robo", paced(LINE[: moves_to(4)], every=5000))
    reach(story.start(), ada=4)
    assert told(story).reasons == ["reason_played_out"]


@pytest.mark.parametrize(
    ("ender", "logged", "reason", "result"),
    [
        ("ada", "host", "Ada ended the race.", "Stopped by Ada"),
        ("bo", "host", "Bo ended the race.", "Stopped by Bo"),
        ("watcher", "host", "A co-host ended the race.", "Stopped by a host"),
        ("cy", "idle", "The last racers were idle, so Cy ended it.", "Stopped while idle"),
        (None, "host", "The server's operator ended the race.", "Stopped"),
    ],
)
def test_a_team_wins_whoever_ends_the_race_while_its_host_races(ender, logged, reason, result):
    story = Story("ada", "bo", "cy", teams=2, goal=4)
    story.when(NameHosts(("ada", "bo", "watcher")))
    reach(story.start(), cy=4, ada=3)
    story.wait(IDLE_RACERS)
    story.when(End(ender))
    assert (story.info.finish.reason, story.info.finish.by) == (logged, ender)
    won = "Won with Team A"
    assert told(story)[::2] == ("Team A wins", {"cy": won, "ada": won, "bo": result})
    said = outcome(story.race)
    assert (said.winning_teams, [each.text for each in said.reasons]) == ([1], [reason])


def test_a_heat_that_is_called_off_has_no_winner():
    policy = MatchPolicy(lobby_closes_at=T0 + 1, entrants=("ada", "bo"), starts_by=T0 + 1)
    story = Story("ada", "bo", policy=policy)
    reach(story, ada=3)
    story.when(End(None))
    assert told(story)[:2] == ("No winner", ["reason_heat_called_off", "reason_nobody_finished"])


def test_a_late_joiner_has_no_share_in_the_win_and_first_place_may_not_carry_a_team():
    story = Story("ada", "bo", "cy", "di", "ed", teams=2, goal=5)
    for player, team in {"ada": 2, "bo": 1, "cy": 2, "di": 2, "ed": 2}.items():
        story.when(ChooseTeam("ada", player, team))
    story.start().arrive("late")
    reach(story, ada=5, bo=5, cy=4, di=3, ed=2)
    story.when(End("ada"))
    headline, reasons, results = told(story)
    assert (headline, reasons[1:]) == ("Team A wins", ["reason_team_score", "reason_joined_late"])
    assert results["ada"] == "Came first, but Team B did not win"
    assert results["late"] == "Joined late, and did not count for Team A"
