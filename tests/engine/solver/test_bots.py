from functools import cache
from itertools import pairwise
from statistics import median

import pytest

from engine.game import DRAW
from engine.race.commands import Resign
from engine.solver import bot_line
from tests.support.boards import with_stock_shuffled
from tests.support.story import DEALT, Story

LEVELS = range(1, 6)


@cache
def line_of(level):
    return bot_line(DEALT, level, "key")


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_wins_through_the_rules_of_a_race(level):
    story = Story("ada")
    story.add("robo", [(at, str(move)) for at, move in line_of(level)])
    story.start().when(Resign("ada"))
    assert story.seat("robo").time == line_of(level)[-1][0]


def test_levels_run_from_about_15_minutes_to_about_3():
    minutes = [line_of(level)[-1][0] / 60_000 for level in LEVELS]
    assert minutes == sorted(minutes, reverse=True)
    assert 12 < minutes[0] < 18 and 2.4 < minutes[-1] < 3.6


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_pauses_unevenly(level):
    pauses = [later - at for (at, _), (later, _) in pairwise(line_of(level))]
    assert 0 < min(pauses) < median(pauses) / 2
    assert max(pauses) > 3 * median(pauses)


@pytest.mark.parametrize(("level", "drawn"), [(1, 0), (3, 12), (5, 30)])
def test_a_bot_does_not_see_the_stock(level, drawn):
    line = line_of(level)
    other = bot_line(with_stock_shuffled(DEALT, drawn, key=1), level, "key")
    seen_at = [count for count, (_, move) in enumerate(line, 1) if move == DRAW][drawn]
    assert other[:seen_at] == line[:seen_at]
    assert other != line


def test_the_key_settles_the_game():
    assert bot_line(DEALT, 1, "key") == line_of(1) != bot_line(DEALT, 1, "another")


@pytest.mark.parametrize("level", [0, 6])
def test_there_are_five_levels(level):
    with pytest.raises(ValueError, match="1 to 5"):
        bot_line(DEALT, level, "key")
