"""A match driven as a server drives it, with the clock in the test's hands."""

from dataclasses import replace
from typing import NamedTuple

import pytest

from engine.game import DRAW, Move, deal
from engine.race import (
    Origin,
    RaceLimits,
    Settings,
    advance,
    begin,
    catch_up,
    placed,
    read_record,
    worth,
    write_record,
)
from engine.race import outcome as outcome_of
from engine.race.commands import AddScripted, Connect, Join, Play, Resign, Say, Start, Undo
from engine.race.events import REVISION, Created
from engine.refusal import Refusal
from tests.conformance import SEED, WIN

T0 = 1_800_000_000_000
DEALT = deal(SEED)
LINE = [Move.parse(move) for move in WIN]


class Story:
    """Ada is the host. `when` gives the events of a command, and `refused` its refusal."""

    def __init__(self, *players, limits=None, par=None, policy=None, revision=REVISION, **settings):
        known = not settings.pop("secret", settings.get("ranked"))
        terms = Settings().changed({"countdown": 0, **settings})
        self.log = [Created(T0, "K7QM3X", "ada", SEED, terms, Origin(), known, None, par, revision)]
        if policy:
            self.log[0] = replace(self.log[0], policy=policy)
        self.race, self.now, self.limits = begin(self.log[0]), T0, limits or RaceLimits()
        for player in players:
            self.arrive(player)

    @property
    def info(self):
        return self.race.info

    def when(self, command):
        self.wait(0)
        self.race, events = advance(self.race, command, self.now, self.limits)
        self.log += events
        return events

    def refused(self, command, saying=""):
        with pytest.raises(Refusal, match=saying or None) as caught:
            self.when(command)
        return caught.value.code

    def wait(self, milliseconds):
        self.now += milliseconds
        self.race, events = catch_up(self.race, self.now)
        self.log += events
        return events

    def arrive(self, player, kind="person"):
        return self.when(Join(player, player.title(), kind)) + self.when(Connect(player, "first"))

    def add(self, newcomer, script, kind="bot"):
        return self.when(scripted(newcomer, script, kind))

    def start(self):
        self.when(Start(self.info.host))
        return self

    def play(self, player, *moves, auto=False):
        return self.when(Play(player, self.seat(player).run.n + 1, moves, auto))

    def play_until(self, player, home):
        """Follow the winning line until that many cards are home, and give the last events."""
        while (run := self.seat(player).run).board.home < home:
            events = self.play(player, LINE[run.n])
        return events

    def seat(self, player):
        return self.race.seat_of(player)

    def results(self):
        return [(row.player, row.status, row.home) for row in self.info.finish.standings]


def racing(*players, **settings):
    return Story(*players or ("ada", "bo"), **settings).start()


def reach(story, **homes):
    for player, home in homes.items():
        story.wait(1000)
        story.play_until(player, home)


def outcome(story):
    """Each player's place, ending, win and points, which the record must give too."""
    race = read_record(write_record(story.log)[0])
    assert worth(race) == worth(story.race)
    assert [x.place for x in race.info.finish.standings] == [n for n, _ in placed(race)]
    return [(player, *result[:4]) for player, result in worth(race).items()]


class Told(NamedTuple):
    headline: str
    reasons: list[str]
    results: dict[str, str]


def told(story):
    """The headline, the reasons' keys and the players' results, which the record must give too."""
    said = outcome_of(story.race)
    assert outcome_of(read_record(write_record(story.log)[0])) == said
    results = {player: result.text for player, result in said.results.items()}
    return Told(said.headline.text, [each.key for each in said.reasons], results)


def full_story():
    """A short finished sprint with a bot, chat, an undo and a resignation."""
    story = Story("ada", "bo", goal=4, countdown=2.5, grace=30)
    story.add("robo", draws(2, every=3000))
    story.when(Say("bo", "Bo", "viel Glück 🍀", "1"))
    story.start().wait(3000)
    story.play("bo", DRAW)
    story.when(Undo("bo", 2))
    story.play_until("ada", 4)
    story.when(Resign("bo"))
    return story


def scripted(newcomer, script, kind="bot", by="ada"):
    level = 3 if kind == "bot" else None
    return AddScripted(by, newcomer, newcomer.title(), kind, level, tuple(script))


def paced(moves, every):
    """A script of one move every so many milliseconds."""
    return [(n * every, str(move)) for n, move in enumerate(moves, 1)]


def draws(count, every=1000):
    return paced([DRAW] * count, every)


def moves_to(home):
    """How many moves of the winning line bring that many cards home."""
    board, count = DEALT.board, 0
    while board.home < home:
        board, count = DEALT.play(board, LINE[count]), count + 1
    return count


def kinds(events):
    return [type(event) for event in events]
