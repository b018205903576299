"""Revision 2 guarded against a host who interfered. Its stored matches keep their results."""

import pytest

from engine.race import worth
from engine.race.commands import End, Kick
from engine.race.waiting import IDLE_RACERS
from tests.support.story import outcome, racing, reach, told


def test_removing_the_leader_and_stopping_wins_nothing():
    story = racing(revision=2)
    reach(story, ada=2, bo=5)
    story.when(Kick("ada", "bo"))
    story.when(End("ada"))
    assert outcome(story) == [("ada", 1, "stopped", False, 0), ("bo", 2, "removed", False, 0)]
    assert told(story).reasons == ["reason_ended_early", "reason_nobody_finished"]


@pytest.mark.parametrize(
    ("rival", "first", "wins"),
    [({"bo": 3}, "ada", False), ({"bo": 3}, "cy", True), ({}, "ada", True)],
)
def test_only_the_host_who_removed_a_rival_in_play_forgoes_the_win(rival, first, wins):
    story = racing("ada", "bo", "cy", goal=4, grace=0, revision=2)
    reach(story, **rival)
    story.when(Kick("ada", "bo"))
    reach(story, **{first: 4})
    assert outcome(story)[::2] == [(first, 1, "finished", wins, 2), ("bo", 3, "removed", False, 0)]
    assert ("reason_host_interfered" in told(story).reasons) != wins


def test_a_stop_after_a_finish_counts_but_settles_nothing_among_the_stopped():
    story = racing("ada", "bo", "cy", goal=4, revision=2)
    reach(story, cy=4, ada=3, bo=2)
    story.when(End("ada"))
    assert outcome(story) == [
        ("cy", 1, "finished", True, 3),
        ("ada", 2, "stopped", False, 1),
        ("bo", 3, "stopped", False, 1),
    ]
    assert worth(story.race)["ada"].interfered


def test_the_log_does_not_say_who_ended_it_and_a_stopped_hosts_team_cannot_win():
    story = racing("ada", "bo", "cy", teams=2, goal=4, revision=2)
    reach(story, cy=4, ada=3)
    story.wait(IDLE_RACERS)
    story.when(End("cy"))
    assert (story.info.finish.reason, story.info.finish.by) == ("host", None)
    assert told(story)[:2] == ("No team wins", ["reason_ended_early", "reason_host_interfered"])
