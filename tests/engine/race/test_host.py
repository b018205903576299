import pytest

from engine.race import Settings
from engine.race import events as ev
from engine.race.commands import (
    ChangeSettings,
    Connect,
    End,
    HandOver,
    Join,
    Kick,
    Lock,
    Play,
    RecordPar,
    Say,
    Start,
)
from tests.support.story import LINE, T0, Story, draws, kinds, racing, scripted


@pytest.mark.parametrize(
    "command",
    [
        Start("bo"),
        ChangeSettings("bo", {"goal": 26}),
        scripted("robo", draws(1), by="bo"),
        Lock("bo"),
        Kick("bo", "ada"),
        HandOver("bo", "bo"),
        End("bo"),
    ],
    ids=lambda command: type(command).__name__,
)
def test_the_controls_are_the_hosts_alone(command):
    assert Story("ada", "bo").refused(command, "only the host") == "forbidden"


def test_the_host_can_start_alone_but_not_with_nobody():
    assert Story("ada").when(Start("ada")) == [ev.CountingDown(T0, T0), ev.Started(T0)]
    assert Story().refused(Start("ada"), "nobody has joined") == "wrong_phase"


def test_settings_change_one_by_one_and_only_in_the_lobby():
    story, change = Story("ada", grace=30), ChangeSettings("ada", {"goal": 26, "grace": None})
    assert story.when(change) == [ev.SettingsChanged(T0, Settings(countdown=0, goal=26))]
    assert story.when(change) == []
    assert story.start().refused(ChangeSettings("ada", {"goal": 52})) == "wrong_phase"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("countdown", 61),
        ("countdown", None),
        ("time_limit", 0),
        ("time_limit", float("nan")),
        ("grace", -1),
        ("goal", 1),
        ("goal", 105),
        ("goal", 26.5),
        ("undo", "sometimes"),
        ("spectator_delay", float("inf")),
        ("public", "yes"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    assert Story().refused(ChangeSettings("ada", {name: value}), name) == "bad_request"


def test_par_belongs_to_the_goal():
    story = Story(par=180)
    story.when(ChangeSettings("ada", {"undo": "off"}))
    assert story.when(RecordPar(True, 170)) == []
    story.when(ChangeSettings("ada", {"goal": 26}))
    assert story.info.par is None
    assert story.when(RecordPar(True, 60)) == [ev.Solved(T0, True, 60)]


@pytest.mark.parametrize("proven", [True, False])
def test_a_search_that_ran_out_leaves_a_proof_standing(proven):
    story = Story()
    story.when(RecordPar(proven, None))
    assert story.when(RecordPar(None, None)) == []
    assert story.info.proven is proven


def test_a_lock_keeps_out_newcomers_but_not_the_host():
    story = racing("bo")
    assert story.when(Lock("ada")) + story.when(Lock("ada")) == [ev.Locked(T0, True)]
    assert story.refused(Join("cy", "Cy"), "locked") == "forbidden"
    assert kinds(story.when(Join("bo", "Bo")) + story.when(Join("ada", "Ada"))) == [ev.Joined]
    story.when(Lock("ada", False))
    assert kinds(story.when(Join("cy", "Cy"))) == [ev.Joined]


def test_a_kick_in_the_lobby_leaves_the_ban_to_the_party():
    story = Story("ada", "bo")
    assert story.when(Kick("ada", "bo")) == [ev.Left(T0, 1, kicked=True)]
    assert story.seat("bo") is None and story.when(Connect("bo", "again")) == []
    assert kinds(story.when(Join("bo", "Bo"))) == [ev.Joined]


def test_a_kick_was_for_good_in_revision_2():
    story = Story("ada", "bo", revision=2)
    assert story.when(Kick("ada", "bo")) == [ev.Left(T0, 1, kicked=True)]
    assert story.when(Kick("ada", "bo")) + story.when(Connect("bo", "again")) == []
    assert story.seat("bo") is None
    for command in (Join("bo", "Not Bo"), Say("bo", "Bo", "let me in")):
        assert story.refused(command, "removed you") == "forbidden"


def test_a_player_kicked_in_the_race_comes_last():
    story = racing()
    story.play_until("bo", 3)
    story.when(Kick("ada", "bo"))
    n = story.seat("bo").run.n
    assert story.refused(Play("bo", n + 1, (LINE[n],))) == "wrong_phase"
    assert story.refused(HandOver("ada", "bo")) == "bad_request"
    story.when(End("ada"))
    assert story.results() == [("ada", "timed_out", 1), ("bo", "resigned", 3)]


def test_a_finisher_the_host_and_a_stranger_cannot_be_kicked():
    story = racing(goal=2)
    story.play_until("bo", 2)
    codes = [story.refused(Kick("ada", other)) for other in ("bo", "ada", "cy")]
    assert codes == ["wrong_phase", "bad_request", "not_found"]


def test_handing_over_passes_every_control_on():
    story = Story("ada", "bo")
    assert story.when(HandOver("ada", "bo")) == [ev.HostChanged(T0, "bo")]
    assert story.when(HandOver("ada", "bo")) == []
    assert story.refused(Start("ada")) == "forbidden"
    assert ev.Started(T0) in story.when(Start("bo"))


def test_neither_a_bot_nor_a_stranger_can_be_made_host():
    story = Story("ada")
    story.add("robo", draws(1))
    assert story.refused(HandOver("ada", "robo")) == "bad_request"
    assert story.refused(HandOver("ada", "cy")) == "not_found"


@pytest.mark.parametrize("phase", ["lobby", "countdown", "racing"])
def test_the_host_can_end_a_match_in_any_phase(phase):
    story = Story("ada", "bo", countdown=5 * (phase == "countdown"))
    if phase != "lobby":
        story.start()
    assert story.info.phase == phase
    (finished,) = story.when(End("ada"))
    assert finished.reason == "host"
    assert story.results() == [("ada", "timed_out", 1), ("bo", "timed_out", 1)]
    assert story.when(End("ada")) + story.wait(10**9) == []
