"""Bots and ghosts: seats that the match itself plays."""

import pytest

from engine.game import DRAW
from engine.race import RaceLimits, catch_up, fold
from engine.race import events as ev
from engine.race.commands import (
    Connect,
    Disconnect,
    Join,
    Kick,
    Leave,
    Play,
    Resign,
    Undo,
)
from tests.support.story import LINE, T0, Story, draws, kinds, paced, racing, scripted


def against(script, kind="bot", players=("ada",), **settings):
    story = Story(*players, **settings)
    story.add("robo", script, kind)
    return story.start()


def test_a_script_moves_at_its_own_times():
    story = against([(1000, "s-w"), (1500, "+t1-c1"), (4000, "undo"), (9000, "resign")])
    assert story.wait(999) == []
    assert story.wait(1) == [ev.Moved(T0 + 1000, 1, (DRAW,), False)]
    assert story.wait(60_000) == [
        ev.Moved(T0 + 1500, 1, (("t1", "c1"),), True),
        ev.Undone(T0 + 4000, 1),
        ev.Resigned(T0 + 9000, 1),
    ]


@pytest.mark.parametrize(("script", "at"), [([], 5000), (draws(2), 7000)])
def test_a_script_that_runs_out_resigns(script, at):
    assert against(script).wait(60_000)[-1] == ev.Resigned(T0 + at, 1)


def test_a_script_stops_at_the_goal_and_starts_no_grace():
    story = against(paced(LINE, 1000), goal=26, grace=0)
    story.wait(600_000)
    assert (story.seat("robo").status, story.seat("robo").run.board.home) == ("finished", 26)
    assert story.info.phase == "racing"


@pytest.mark.parametrize("kind", ["bot", "ghost"])
def test_once_every_person_is_done_scripts_play_out_with_their_own_times(kind):
    story = against(paced(LINE, 1000), kind, players=("ada", "bo"))
    assert kinds(story.when(Resign("ada"))) == [ev.Resigned]
    finished = story.when(Resign("bo"))[-1]
    assert story.results()[0] == ("robo", "finished", 104)
    assert finished.standings[0].time == finished.at - T0 == len(LINE) * 1000


def test_resigning_early_gains_nothing():
    waited, resigned = (against(paced(LINE, 1000), time_limit=100) for _ in range(2))
    waited.wait(100_000)
    resigned.when(Resign("ada"))
    assert resigned.info.finish.standings[0] == waited.info.finish.standings[0]
    assert resigned.results()[0][:2] == ("robo", "timed_out")


def test_a_script_that_plays_out_gets_only_the_grace():
    story = against(paced(LINE, 1000), grace=30)
    story.play_until("ada", 104)
    assert (story.info.finish.reason, story.seat("robo").run.n) == ("grace", 29)


def test_playing_out_does_not_count_as_the_host_being_away():
    story = against(paced(LINE, 1000), players=("ada", "bo"))
    story.when(Resign("ada"))
    story.when(Disconnect("ada", "first"))
    story.when(Resign("bo"))
    assert (story.info.phase, story.info.host) == ("finished", "ada")


def test_scripts_alone_race_in_real_time_for_those_who_watch():
    story = against(draws(3), players=())
    assert kinds(story.wait(2000)) == [ev.Moved] * 2


def test_after_a_restart_a_script_carries_on_and_repeats_nothing():
    story = against(paced(LINE, 1000))
    story.wait(50_500)
    restarted = fold(story.log)
    assert catch_up(restarted, story.now)[1] == []
    assert catch_up(restarted, story.now + 500)[1] == [ev.Moved(T0 + 51_000, 1, (LINE[50],), False)]


def test_a_kicked_bot_stops():
    story = against(draws(9))
    story.when(Kick("ada", "robo"))
    assert story.wait(60_000) == []


def test_scripts_are_added_once_in_the_lobby_and_up_to_a_limit():
    story = Story("ada", limits=RaceLimits(scripted_players=1))
    assert kinds(story.add("robo", draws(1)) + story.add("robo", draws(1))) == [ev.Joined]
    assert story.refused(scripted("tin", draws(1)), "1 bots") == "limit"
    assert racing().refused(scripted("tin", draws(1))) == "wrong_phase"


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ([(1, "s-w"), (2, "c1-c2")], "illegal_move", "step 2: there is no card"),
        ([(1, "undo")], "illegal_move", "nothing to undo"),
        ([(2, "s-w"), (1, "s-w")], "bad_request", "step 2: its time runs backward"),
        ([(-1, "s-w")], "bad_request", "backward"),
        ([(2**53, "s-w")], "bad_request", "out of range"),
        ([(1, "s-w w-c1")], "bad_request", "only be the last"),
        ([(1, "+")], "bad_request", "no moves"),
        ([(1, "fly")], "bad_request", "not a move"),
        ([(1, "t1-c1 t2-c2 t3-c3")], "limit", "2 moves"),
        (draws(7), "limit", "5 actions"),
    ],
)
def test_a_script_that_could_not_be_played_is_refused(script, code, cause):
    story = Story("ada", limits=RaceLimits(gesture_moves=2, seat_actions=5))
    assert story.refused(scripted("robo", script), cause) == code


def test_a_script_is_stored_in_the_exact_form():
    (joined,) = Story().add("robo", [(1, "+ t1-c1\t s-w "), (2, "resign"), (0, "\x1b")])
    assert joined.script == ((1, "+t1-c1 s-w"), (2, "resign"))


def test_nobody_can_take_over_a_scripted_seat():
    story = Story("ada")
    story.add("bo", draws(39), kind="person")
    story.when(Connect("bo", "first"))
    assert story.when(Join("bo", "Renamed")) + story.when(Leave("bo")) == []
    story.start()
    for command in (Play("bo", 1, (DRAW,)), Undo("bo", 1), Resign("bo")):
        assert story.refused(command, "recorded game") == "forbidden"
    assert ev.HostChanged not in kinds(story.when(Leave("ada")))
