"""A delayed race is the race as it really stood."""

import random

from engine.race import placed
from engine.race.commands import Kick, Resign, Undo
from engine.race.delay import as_of, moment_shown
from tests.support.story import LINE, Story, draws, racing


def figures(race):
    seats = [
        (place, seat.number, seat.status, seat.removed, seat.time, seat.firsts, seat.run.board)
        for place, seat in placed(race)
    ]
    runs = [(seat.run.moves, list(seat.run.actions)) for seat in race.seats.values()]
    return race.info.phase, race.info.ends_at, seats, runs


def test_each_moment_of_a_finished_race_is_shown_as_it_was():
    story, chance = racing("ada", "bo", "cy", "di", goal=26, grace=600), random.Random(1)
    exits = {90: Resign("cy"), 120: Kick("ada", "cy"), 150: Kick("ada", "di")}
    states = [(story.now - 5000, story.race)]
    for step in range(400):
        story.wait(10)
        player = chance.choice(["ada", "ada", "ada", "bo", "cy", "di"])
        seat = story.seat(player)
        if step in exits:
            story.when(exits[step])
        elif seat.status == "racing" and seat.run.gestures and chance.random() < 0.1:
            story.when(Undo(player, seat.run.n + 1))
        elif seat.status == "racing":
            story.play(player, LINE[len(seat.run.gestures)])
        states.append((story.now, story.race))
    story.wait(600_000)
    assert story.info.finish.reason == "grace"
    shown = None
    for moment, then in states:
        shown = as_of(story.race, moment, shown)
        assert figures(shown) == figures(as_of(story.race, moment)) == figures(then)


def test_the_finish_is_as_late_as_the_rest_though_a_bot_plays_out_at_once():
    story = Story("ada", spectator_delay=10)
    story.add("robo", draws(30, every=10_000))
    story.start().wait(1000)
    story.when(Resign("ada"))
    assert story.info.finish.at > story.now + 60_000
    assert moment_shown(story.race, story.now + 9_999) == story.now - 1
    assert moment_shown(story.race, story.now + 10_000) is None
