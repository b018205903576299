"""Plays scripted games against each other on the pure engine, for the simulations."""

from collections.abc import Iterable, Mapping
from functools import cache

from engine.game import Move, deal
from engine.race import Origin, Race, Settings, Step, advance, begin, catch_up
from engine.race.commands import AddScripted, Command, SetGoals, Start
from engine.race.events import REVISION, Created, Handicap
from engine.race.settings import DAY, milliseconds
from engine.solver.bots import bot_plans, timed

_HOST = "host"


def bot_game(seed: str, level: int, key: str) -> tuple[Step, ...]:
    """A level's moves are searched for once a deal, and each `key` gives them other times."""
    return as_steps(timed(_plans(seed, level), level, key))


@cache
def _plans(seed: str, level: int) -> list[tuple[Move, ...]]:
    return bot_plans(deal(seed), level, seed)


def as_steps(line: Iterable[tuple[int, Move]]) -> tuple[Step, ...]:
    return tuple((at, str(move)) for at, move in line)


def raced(
    seed: str,
    goal: int,
    games: Mapping[str, tuple[Step, ...]],
    goals: Mapping[str, int] = {},
    levels: Mapping[str, int] = {},
) -> Race:
    """The finished race of these games, by player. Those with `levels` are the server's bots."""
    settings = Settings(countdown=0, goal=goal)
    race = begin(Created(0, "SIM", _HOST, seed, settings, Origin(), False, None, None, REVISION))
    commands: list[Command] = [
        AddScripted(_HOST, x, x, "bot" if x in levels else "person", levels.get(x), game)
        for x, game in games.items()
    ]
    commands += [SetGoals(_HOST, tuple(Handicap(*each) for each in goals.items())), Start(_HOST)]
    for command in commands:
        race, _ = advance(race, command, 0)
    return catch_up(race, milliseconds(DAY))[0]
