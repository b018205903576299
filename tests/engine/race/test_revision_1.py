"""Where revision 1 differs from today's rules. Stored matches still fold and verify by it."""

from engine.game import DRAW
from engine.race.commands import ChangeSettings, End, Kick, Ready, Resign
from tests.support.story import Story, outcome, racing, reach


def test_equal_results_get_places_of_their_own_in_the_order_of_the_log():
    story = racing(revision=1, goal=3)
    story.play_until("bo", 3)
    story.play_until("ada", 3)
    assert outcome(story) == [("bo", 1, "finished", True, 2), ("ada", 2, "finished", False, 1)]


def test_first_place_wins_even_if_no_card_came_home():
    story = racing(revision=1)
    story.play("bo", DRAW)
    story.when(Resign("ada"))
    story.when(Resign("bo"))
    assert outcome(story) == [("ada", 1, "resigned", True, 2), ("bo", 2, "resigned", False, 1)]


def test_a_removed_leader_keeps_first_place_and_the_win():
    story = racing(revision=1)
    reach(story, ada=2, bo=5)
    story.when(Kick("ada", "bo"))
    story.when(End("ada"))
    assert outcome(story) == [("bo", 1, "removed", True, 2), ("ada", 2, "stopped", False, 1)]


def test_a_race_that_never_started_is_worth_nothing():
    story = racing(revision=1, countdown=5)
    story.when(End("ada"))
    assert outcome(story) == [("ada", 1, "stopped", False, 0), ("bo", 2, "stopped", False, 0)]


def test_stored_standings_do_not_say_how_each_game_ended():
    story = racing(revision=1)
    story.when(End("ada"))
    assert [row.ended for row in story.info.finish.standings] == [None, None]


def test_players_stay_ready_when_the_goal_changes():
    for revision, ready in ((1, {"bo"}), (2, set())):
        story = Story("ada", "bo", revision=revision)
        story.when(Ready("bo"))
        story.when(ChangeSettings("ada", {"goal": 52}))
        assert story.info.ready == ready
