"""The fixed rules of a ranked race."""

import pytest

from engine.race import Settings
from engine.race.commands import ChangeSettings, End, HandOver, Join, Kick, NameHosts, Ready, Resign
from tests.support.story import Story, draws, outcome, racing

FORBIDDEN = [
    {"goal": 2},
    {"goal": 103},
    {"undo": "off"},
    {"spectator_delay": 59},
    {"time_limit": 3601},
]


def change(**changes):
    return ChangeSettings("ada", changes)


def ranked_lobby(*players, **settings):
    story = Story(*players or ("ada", "bo"), secret=True, **settings)
    story.when(change(ranked=True))
    return story


def test_asking_for_ranked_gives_its_rules_and_going_back_takes_them_away():
    story = ranked_lobby()
    assert story.info.settings == Settings(0, undo="safe", spectator_delay=60, ranked=True)
    story.when(change(ranked=False))
    assert story.info.settings == Settings(0)


def test_a_longer_delay_stays_both_ways():
    story = ranked_lobby(spectator_delay=300, goal=26)
    story.when(change(ranked=False))
    assert story.info.settings == Settings(0, goal=26, spectator_delay=300)


@pytest.mark.parametrize("setting", [*FORBIDDEN, {"undo": "free"}, {"spectator_delay": 0}], ids=str)
def test_a_forbidden_setting_is_refused_with_ranked_or_after_it(setting):
    assert Story(secret=True).refused(change(ranked=True, **setting), "ranked") == "bad_request"
    assert ranked_lobby().refused(change(**setting), "ranked") == "bad_request"


@pytest.mark.parametrize("setting", FORBIDDEN, ids=str)
def test_a_forbidden_setting_is_refused_before_ranked(setting):
    assert Story(secret=True, **setting).refused(change(ranked=True), "ranked") == "bad_request"


def test_a_chosen_deal_or_a_lobby_of_older_rules_cannot_become_ranked():
    assert Story().refused(change(ranked=True), "secret deal") == "bad_request"
    assert Story(secret=True, revision=2).refused(change(ranked=True), "older") == "bad_request"


def test_nobody_stays_ready_when_a_race_becomes_ranked():
    story = Story("ada", "bo", secret=True, undo="safe")
    story.when(Ready("bo"))
    story.when(change(ranked=True))
    assert not story.info.ready


def test_no_host_ends_it_or_removes_anyone_from_the_countdown_on():
    story = ranked_lobby("ada", "bo", "cy", "di", countdown=5)
    story.add("robo", draws(30))
    story.when(NameHosts(("ada", "bo")))
    assert story.when(Kick("ada", "di"))
    story.start().when(HandOver("ada", "cy"))
    for _ in ("countdown", "racing"):
        for host in ("ada", "bo", "cy"):
            rival = "bo" if host == "ada" else "ada"
            for command in End(host), Kick(host, "robo"), Kick(host, rival):
                assert story.refused(command, "ranked") == "forbidden"
        story.wait(5000)
    story.when(Resign("bo"))
    assert story.refused(End("bo"), "ranked") == story.refused(Kick("ada", "bo")) == "forbidden"


def test_an_abandoned_race_is_ended_by_someone_who_is_done_or_by_the_clock():
    story = racing(ranked=True, goal=26)
    story.play_until("ada", 26)
    story.wait(119_999)
    assert story.refused(End("ada")) == "forbidden"
    story.wait(1)
    assert story.when(End("ada"))[0].reason == "idle"
    assert outcome(story)[0] == ("ada", 1, "finished", True, 2)
    assert racing(ranked=True).wait(1_200_000)[-1].reason == "time_limit"


def test_nobody_takes_a_new_seat_after_the_start():
    story = racing(ranked=True)
    assert story.refused(Join("cy", "Cy"), "after its start") == "forbidden"
    assert story.when(Join("bo", "Bo")) == []
