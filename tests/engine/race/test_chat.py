import pytest

from engine.race import RaceLimits
from engine.race import events as ev
from engine.race.commands import End, Say
from engine.text import clean_text
from tests.support.story import T0, Story, kinds


def test_a_line_with_the_same_key_is_said_once_by_each_player():
    story, line = Story("ada", "bo"), Say("bo", "Bo", "hello", key="1")
    assert story.when(line) + story.when(line) == [ev.Said(T0, "bo", "Bo", "hello", "1")]
    for other in (Say("ada", "Ada", "hello", key="1"), *[Say("bo", "Bo", "hello")] * 2):
        assert kinds(story.when(other)) == [ev.Said]


def test_spectators_are_silent_during_the_race_itself():
    story, tip = Story("bo"), Say("cy", "Cy", "the next card is a 7")
    assert kinds(story.when(tip)) == [ev.Said]
    assert story.start().refused(tip) == "forbidden"
    for player in ("ada", "bo"):
        assert kinds(story.when(Say(player, player, "good luck"))) == [ev.Said]
    story.when(End("ada"))
    assert kinds(story.when(tip)) == [ev.Said]


@pytest.mark.parametrize("text", ["", " \n", "\x00\u200b"])
def test_a_line_with_nothing_to_show_is_refused(text):
    assert Story("ada").refused(Say("ada", "Ada", text), "empty") == "bad_request"


def test_chat_is_bounded_but_a_retry_still_succeeds():
    story = Story("ada", limits=RaceLimits(chat_lines=1))
    story.when(Say("ada", "Ada", "one", key="1"))
    assert story.refused(Say("ada", "Ada", "two")) == "limit"
    assert story.when(Say("ada", "Ada", "one", key="1")) == []


@pytest.mark.parametrize("text", ["[/", "<b>x</b>", "=1+1", "👩\u200d🚀", "שלום", "می\u200cروم"])
def test_text_stays_as_it_is(text):
    assert clean_text(text) == text


def test_what_a_terminal_would_obey_is_removed():
    assert clean_text("\x1b[2Ja\u202eb\r\nc\x9b\ud800\u2028d") == "[2Jab c d"
