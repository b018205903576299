import pytest

from engine.race import RaceLimits, ranked
from engine.race import events as ev
from engine.race.commands import End, Join, Leave, Play, Ready, Resign, Start, Undo
from tests.support.story import DEALT, LINE, T0, Story, draws, kinds, racing


def test_players_are_seated_in_order_of_joining():
    story = Story("ada")
    assert story.when(Join("bo", "Bo")) == [ev.Joined(T0, 1, "bo", "Bo", "person", None, None)]
    assert [seat.who.player for seat in ranked(story.race)] == ["ada", "bo"]


def test_joining_again_resumes_the_seat():
    story = racing()
    story.play("bo", LINE[0])
    assert story.when(Join("bo", "Bo")) == []
    assert story.seat("bo").run.n == 1


def test_a_name_can_change_only_in_the_lobby():
    story = Story("ada")
    assert story.when(Join("ada", "Countess")) == [ev.Renamed(T0, 0, "Countess")]
    assert story.start().when(Join("ada", "Someone else")) == []
    assert story.seat("ada").who.name == "Countess"


def test_a_name_is_stored_without_control_characters():
    story = Story()
    story.when(Join("bo", " [/\x1b[2J\u202eBo\n"))
    assert story.seat("bo").who.name == "[/[2JBo"


def test_a_full_race_turns_away_only_newcomers():
    story = Story("ada", "bo", limits=RaceLimits(players=2))
    assert story.refused(Join("cy", "Cy"), "takes 2 players") == "limit"
    assert story.when(Join("bo", "Bo")) == []


def test_the_countdown_starts_once_all_are_ready():
    story = Story("ada", "bo", "cy", countdown=5)
    assert kinds(story.when(Ready("ada")) + story.when(Ready("bo"))) == [ev.Readied] * 2
    assert story.when(Ready("cy")) == [ev.Readied(T0, "cy", True), ev.CountingDown(T0, T0 + 5000)]


def test_one_ready_player_waits_for_company():
    story = Story("ada")
    assert kinds(story.when(Ready("ada")) + story.when(Join("bo", "Bo"))) == [ev.Readied, ev.Joined]


def test_a_host_who_only_watches_must_be_ready_too():
    story = Story("bo", "cy")
    assert kinds(story.when(Ready("bo")) + story.when(Ready("cy"))) == [ev.Readied] * 2
    assert kinds(story.when(Ready("ada"))) == [ev.Readied, ev.CountingDown, ev.Started]


def test_a_bot_is_always_ready():
    story = Story("ada")
    story.add("robo", draws(1))
    assert ev.Started(T0) in story.when(Ready("ada"))


def test_ready_can_be_taken_back_until_the_countdown():
    story = Story("ada", "bo", countdown=5)
    story.when(Ready("bo"))
    assert story.when(Ready("bo", False)) == [ev.Readied(T0, "bo", False)]
    assert kinds(story.when(Ready("ada"))) == [ev.Readied]
    story.when(Ready("bo"))
    assert story.refused(Ready("bo", False)) == "wrong_phase"


def test_a_repeated_ready_or_start_does_nothing():
    story = Story("ada", "bo", countdown=5)
    story.when(Ready("ada"))
    assert story.when(Ready("ada")) == []
    story.start()
    assert story.when(Start("ada")) + story.when(Ready("bo")) == []
    story.when(End("ada"))
    assert story.when(Start("ada")) + story.when(Ready("ada")) == []


@pytest.mark.parametrize(
    "command", [Ready("cy"), Play("cy", 1, (LINE[0],)), Undo("cy", 1), Resign("cy")]
)
def test_a_stranger_must_join_first(command):
    assert racing().refused(command, "join it first") == "forbidden"


def test_leaving_gives_up_the_seat_and_its_number():
    story = Story("ada", "bo")
    story.when(Ready("bo"))
    assert story.when(Leave("bo")) == [ev.Left(T0, 1, kicked=False)]
    assert story.when(Leave("bo")) == []
    story.arrive("bo")
    assert story.seat("bo").number == 2
    assert "bo" not in story.info.ready


def test_the_countdown_starts_when_the_last_unready_player_leaves():
    story = Story("ada", "bo", "cy", countdown=5)
    story.when(Ready("ada"))
    story.when(Ready("bo"))
    assert kinds(story.when(Leave("cy"))) == [ev.Left, ev.CountingDown]


def test_the_race_starts_when_the_countdown_ends():
    story = racing(countdown=2.5, time_limit=60)
    assert story.wait(2499) == []
    assert story.wait(1) == [ev.Started(T0 + 2500)]
    assert (story.info.phase, story.info.ends_at) == ("racing", T0 + 62_500)


@pytest.mark.parametrize("command", [Play("bo", 1, (LINE[0],)), Undo("bo", 1), Resign("bo")])
def test_nobody_plays_before_the_start(command):
    assert Story("ada", "bo").refused(command, "not started") == "wrong_phase"
    assert racing(countdown=5).refused(command, "not started") == "wrong_phase"


def test_a_race_that_everyone_left_in_the_countdown_ends():
    story = racing("ada", countdown=5)
    story.when(Leave("ada"))
    assert story.wait(5000) == [ev.Started(T0 + 5000), ev.Finished(T0 + 5000, "done", ())]


def test_a_latecomer_gets_the_opening_board_on_the_running_clock():
    story = racing(goal=3)
    story.play_until("bo", 2)
    story.wait(30_000)
    story.arrive("cy")
    assert story.seat("cy").run.board == DEALT.board
    story.play_until("cy", 3)
    assert story.seat("cy").time == 30_000


def test_only_its_players_can_join_a_finished_race():
    story = racing()
    story.when(End("ada"))
    assert story.refused(Join("cy", "Cy")) == "wrong_phase"
    assert story.when(Join("bo", "Bo")) == []
