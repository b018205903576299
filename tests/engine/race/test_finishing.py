import pytest

from engine.game import DRAW, Move
from engine.race import Standing, timelines
from engine.race import events as ev
from engine.race.commands import End, Play, Resign, Undo
from tests.support.story import DEALT, LINE, T0, Story, kinds, moves_to, racing


def test_the_race_ends_when_the_last_player_is_done():
    story = racing()
    story.wait(90_000)
    assert kinds(story.play_until("bo", 104)) == [ev.Moved]
    story.wait(1000)
    standings = (
        Standing("bo", "Bo", "finished", 1, 104, len(LINE), 90_000, "finished"),
        Standing("ada", "Ada", "resigned", 2, 1, 0, None, "resigned"),
    )
    assert story.when(Resign("ada"))[-1] == ev.Finished(T0 + 91_000, "done", standings)


@pytest.mark.parametrize("goal", [26, 52])
def test_a_sprint_ends_at_its_goal(goal):
    story = racing("ada", goal=goal)
    assert kinds(story.play_until("ada", goal - 1)) == [ev.Moved]
    assert kinds(story.play_until("ada", goal)) == [ev.Moved, ev.Finished]
    assert story.results() == [("ada", "finished", goal)]


def test_finishers_keep_their_order_in_the_log_even_past_the_goal():
    story = racing(goal=103)
    story.play_until("bo", 103)
    story.play_until("ada", 102)
    story.play("ada", *LINE[story.seat("ada").run.n :])
    assert story.results() == [("bo", "finished", 103), ("ada", "finished", 104)]


def test_the_rest_go_by_cards_home_and_then_by_who_got_there_first():
    story = racing("ada", "bo", "cy", "di")
    for player, home in [("ada", 4), ("cy", 5), ("bo", 5), ("di", 6)]:
        story.wait(1)
        story.play_until(player, home)
    story.when(Resign("di"))
    story.when(End("ada"))
    assert [row[0] for row in story.results()] == ["di", "cy", "bo", "ada"]
    assert [row.place for row in story.info.finish.standings] == [1, 2, 3, 4]


def test_a_card_taken_back_no_longer_counts():
    story = racing()
    story.play("ada", next(move for move in DEALT.board.legal_moves() if move.source[0] == "f"))
    story.play_until("bo", 3)
    story.when(Undo("bo", story.seat("bo").run.n + 1))
    story.when(End("ada"))
    assert story.results() == [("bo", "timed_out", 2), ("ada", "timed_out", 0)]


def test_the_time_limit_stops_everyone():
    story = racing(time_limit=60)
    story.wait(59_999)
    story.play("bo", DRAW)
    story.now += 1
    assert story.refused(Play("bo", 2, (DRAW,)), "race is over") == "wrong_phase"
    assert (story.info.finish.at, story.info.finish.reason) == (T0 + 60_000, "time_limit")
    assert {seat.status for seat in story.race.seats.values()} == {"timed_out"}


def test_grace_runs_from_the_first_finisher_only():
    story = racing("ada", "bo", "cy", goal=2, grace=30)
    story.wait(10_000)
    story.play_until("bo", 2)
    story.wait(20_000)
    story.play_until("cy", 2)
    (finished,) = story.wait(60_000)
    assert (finished.at, finished.reason) == (T0 + 40_000, "grace")


def test_grace_never_adds_to_the_time_limit():
    story = racing(goal=2, grace=300, time_limit=60)
    story.play_until("bo", 2)
    (finished,) = story.wait(600_000)
    assert (finished.at, finished.reason) == (T0 + 60_000, "time_limit")


def test_a_grace_of_nothing_ends_the_race_with_the_winning_move():
    assert racing(goal=2, grace=0).play_until("bo", 2)[-1].reason == "grace"


def test_a_program_that_finishes_starts_no_grace():
    story = Story("ada", goal=2, grace=0)
    story.arrive("program", kind="bot")
    assert kinds(story.start().play_until("program", 2)) == [ev.Moved]


def test_a_node_that_was_down_catches_up_at_the_right_times():
    story = racing(countdown=5, time_limit=60)
    late = [(type(event), event.at - T0) for event in story.wait(10**7)]
    assert late == [(ev.Started, 5000), (ev.Finished, 65_000)]
    assert story.race.due is None


def test_a_clock_that_is_behind_never_turns_time_back():
    story = racing()
    story.wait(9000)
    story.play("ada", DRAW)
    story.now -= 300_000
    assert story.play("bo", DRAW)[0].at == T0 + 9000


def test_a_timeline_gives_the_board_at_any_time():
    story, park = racing(goal=2), Move("t1", "c1")
    story.wait(1000)
    story.play("ada", park)
    story.wait(1000)
    story.when(Undo("ada", 2))
    story.play_until("bo", 2)
    bo, ada = timelines(story.race)
    assert (bo.who.name, bo.time, len(bo.frames)) == ("Bo", 2000, moves_to(2) + 1)
    shown = [ada.frame_at(at).board for at in (-1, 999, 1000, 1999, 2000)]
    assert shown == [DEALT.board] * 2 + [DEALT.board.play(park)] * 2 + [DEALT.board]
