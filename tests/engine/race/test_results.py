from engine.game import DRAW
from engine.race.commands import End, Kick, Resign
from tests.support.story import outcome, racing, reach


def test_a_race_in_which_no_card_came_home_is_shared_and_worth_nothing():
    story = racing("ada", "bo")
    story.play("bo", DRAW)
    story.when(Resign("ada"))
    story.when(Resign("bo"))
    assert outcome(story) == [("ada", 1, "resigned", False, 0), ("bo", 1, "resigned", False, 0)]


def test_equal_results_share_a_place_and_the_next_is_skipped():
    story = racing("ada", "bo", "cy", "di", "ed", goal=3, time_limit=60)
    story.play_until("bo", 3)
    story.play_until("ada", 3)
    reach(story, cy=2)
    story.wait(60_000)
    assert outcome(story) == [
        ("bo", 1, "finished", True, 4),
        ("ada", 1, "finished", True, 4),
        ("cy", 3, "timed_out", False, 3),
        ("di", 4, "timed_out", False, 1),
        ("ed", 4, "timed_out", False, 1),
    ]


def test_whoever_is_first_wins_whatever_the_host_did():
    story = racing("ada", "bo", "cy")
    reach(story, ada=3, bo=5, cy=2)
    story.when(Kick("ada", "bo"))
    story.when(End("ada"))
    assert outcome(story) == [
        ("ada", 1, "stopped", True, 2),
        ("cy", 2, "stopped", False, 1),
        ("bo", 3, "removed", False, 0),
    ]


def test_a_race_that_the_operator_ends_settles_nothing_among_the_stopped():
    story = racing("ada", "bo", "cy", goal=4)
    reach(story, cy=4, ada=3, bo=2)
    story.when(End(None))
    assert outcome(story) == [
        ("cy", 1, "finished", True, 3),
        ("ada", 2, "stopped", False, 1),
        ("bo", 3, "stopped", False, 1),
    ]


def test_a_race_ended_in_its_countdown_never_started():
    story = racing("ada", "bo", countdown=5)
    story.when(End("ada"))
    assert outcome(story) == [("ada", 1, "stopped", False, 0), ("bo", 1, "stopped", False, 0)]
