from engine.race import events as ev
from engine.race.commands import Connect, Disconnect, Join, Leave, Say
from tests.support.story import T0, Story, kinds, racing

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000


def test_an_old_socket_that_closes_leaves_the_new_one_connected():
    story = racing()
    assert story.when(Connect("bo", "second")) == [ev.Connected(T0, "bo", "second")]
    assert story.when(Connect("bo", "second")) + story.when(Disconnect("bo", "first")) == []
    assert story.info.sessions["bo"] == "second"
    assert story.when(Disconnect("bo", "second")) == [ev.Disconnected(T0, "bo", "second")]


def test_spectators_leave_no_trace_in_the_log():
    story = racing()
    commands = Connect("cy", "first"), Disconnect("cy", "first"), Leave("cy")
    assert [event for command in commands for event in story.when(command)] == []


def test_when_the_host_leaves_the_next_connected_person_is_host():
    story = Story("ada", "bo")
    story.arrive("program", kind="bot")
    story.arrive("cy")
    story.when(Disconnect("bo", "first"))
    assert story.when(Leave("ada")) == [ev.HostChanged(T0, "cy"), ev.Left(T0, 0, kicked=False)]


def test_a_host_whose_socket_drops_has_a_minute_to_come_back():
    story = Story("ada", "bo")
    story.when(Disconnect("ada", "first"))
    assert story.wait(MINUTE - 1) == []
    story.when(Connect("ada", "second"))
    assert story.wait(10 * MINUTE) == []
    story.when(Disconnect("ada", "second"))
    assert story.wait(5 * MINUTE) == [ev.HostChanged(T0 + 12 * MINUTE - 1, "bo")]


def test_whoever_comes_to_a_lobby_that_its_host_left_becomes_host():
    story = Story("ada")
    story.when(Leave("ada"))
    story.wait(2 * MINUTE)
    assert kinds(story.arrive("bo")) == [ev.Joined, ev.Connected, ev.HostChanged]
    assert story.info.host == "bo"


def test_a_lobby_that_nobody_comes_to_expires():
    story = Story()
    assert story.wait(HOUR - 1) == []
    assert story.wait(DAY) == [ev.Finished(T0 + HOUR, "expired", ())]
    assert story.refused(Join("bo", "Bo")) == "wrong_phase"


def test_the_hour_runs_from_when_the_last_one_went():
    story = Story("ada")
    assert story.wait(2 * HOUR) == []
    story.when(Disconnect("ada", "first"))
    (finished,) = story.wait(DAY)
    assert (finished.at, finished.reason) == (T0 + 3 * HOUR, "expired")


def test_a_host_who_only_watches_keeps_the_lobby_open():
    story = Story()
    story.when(Connect("ada", "projector"))
    assert story.wait(2 * HOUR) == []


def test_a_lobby_whose_node_died_expires_after_a_silent_day():
    story = Story("ada", "bo")
    story.wait(HOUR)
    story.when(Say("bo", "Bo", "anyone?"))
    assert story.wait(DAY - 1) == []
    assert [event.reason for event in story.wait(1)] == ["expired"]
