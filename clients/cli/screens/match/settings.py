"""A race's settings in a player's words, with the values that the lobby offers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from clients.cli.screens.ui.words import count
from clients.sdk import Settings
from engine.game import CARDS_IN_GAME
from engine.race import Settings as Terms
from engine.race.settings import MOST_TEAMS
from engine.refusal import Refusal

BOT_LEVELS = [
    ("Beginner, about 15 minutes a game", 1),
    ("Casual", 2),
    ("Steady", 3),
    ("Quick", 4),
    ("Expert, about 3 minutes a game", 5),
]


class Setting(NamedTuple):
    field: str
    label: str
    wording: Callable[[Any], str]
    offered: Sequence[object]

    def value_in(self, settings: Settings) -> str:
        return self.wording(getattr(settings, self.field))

    def allowed_in(self, settings: Settings) -> list[object]:
        """The offered values, without those that a ranked race forbids."""
        terms = Terms().changed({"ranked": settings.ranked})
        return [value for value in self.offered if _is_allowed(terms.changed({self.field: value}))]


def _is_allowed(terms: Terms) -> bool:
    try:
        terms.checked()
    except Refusal:
        return False
    return True


def _duration(seconds: float | None) -> str:
    if not seconds:
        return "none"
    return f"{seconds:g} s" if seconds % 60 else count(int(seconds // 60), "minute")


def _grace(seconds: float | None) -> str:
    return "play on" if seconds is None else _duration(seconds)


def _goal(cards: int) -> str:
    return f"all {cards} cards" if cards == CARDS_IN_GAME else f"sprint to {cards}"


_KINDS = {False: "friendly", True: "ranked"}
_WINNERS = {"time": "fastest", "moves": "fewest moves"}
_UNDO = {"free": "free", "safe": "not past a draw", "off": "off"}

SETTINGS = [
    Setting("goal", "Goal", _goal, (CARDS_IN_GAME, 52, 26)),
    Setting("time_limit", "Time limit", _duration, (300, 600, 900, 1200, 1800, 3600)),
    Setting("grace", "Grace after a win", _grace, (None, 30, 60, 120, 300)),
    Setting("undo", "Undo", _UNDO.__getitem__, tuple(_UNDO)),
    Setting("countdown", "Countdown", _duration, (0, 3, 5, 10, 30)),
    Setting("rank_by", "Winner", _WINNERS.__getitem__, tuple(_WINNERS)),
    Setting("public", "Listed in public", lambda public: "yes" if public else "no", (False, True)),
    Setting(
        "teams",
        "Teams",
        lambda teams: f"{teams} teams" if teams else "none",
        (None, *range(2, MOST_TEAMS + 1)),
    ),
    Setting("ranked", "Kind", _KINDS.__getitem__, tuple(_KINDS)),
    # A tenth choice has no number key, so the rarest goes last.
    Setting("spectator_delay", "Spectator delay", _duration, (0, 10, 30, 60, 300)),
]
