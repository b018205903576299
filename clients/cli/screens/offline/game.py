"""A game alone: a run, and a clock that stops while the player is away."""

import secrets
import time
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from engine.game import CARDS_IN_GAME, Board, Card, Deal, Move, deal
from engine.race import Event, Origin, Race, Run, Settings, begin, evolve
from engine.race import events as ev
from engine.race.actions import Action
from engine.race.scoring.standings import finish
from engine.solver import first_win


class Practice(NamedTuple):
    """Where a practice game began: after this many steps and moves of the game of `name`."""

    name: str
    steps: int
    moves: int

    @property
    def label(self) -> str:
        return f"Practice from move {self.moves}"


class SoloGame:
    """`id` tells it from other games on its deal. `played_at` is in seconds since the epoch."""

    online = False

    def __init__(
        self,
        run: Run,
        elapsed: int = 0,
        clock: Callable[[], float] = time.monotonic,
        *,
        goal: int = CARDS_IN_GAME,
        practice: Practice | None = None,
    ) -> None:
        self.id = secrets.token_hex(4)
        self.run = run
        self.goal = goal
        self.practice = practice
        self.stopped = False
        self.played_at = time.time()
        self.hints = 0
        self.held: frozenset[Card] = frozenset()
        self._clock = clock
        self._banked = max(elapsed, run.actions.last.at if run.n else 0)
        self._running_since: float | None = None

    @property
    def board(self) -> Board:
        return self.run.board

    @property
    def won(self) -> bool:
        return self.board.home >= self.goal

    @property
    def over(self) -> bool:
        return self.won or self.stopped

    @property
    def begun(self) -> bool:
        """Whether the player has done anything in it."""
        return self.run.n > (self.practice.steps if self.practice else 0)

    def again(self) -> "SoloGame":
        """A new game from where this one began."""
        steps = self.run.steps()[: self.practice.steps if self.practice else 0]
        start = Run.from_steps(self.run.deal, steps)
        return SoloGame(start, goal=self.goal, practice=self.practice)

    @property
    def elapsed(self) -> int:
        """Milliseconds of play."""
        if self.won:
            return self.run.actions.last.at
        since = self._running_since
        return self._banked + (0 if since is None else int((self._clock() - since) * 1000))

    def keep_time(self, running: bool) -> None:
        if running != (self._running_since is not None):
            self._banked = self.elapsed
            self._running_since = self._clock() if running else None

    def play(self, moves: Sequence[Move], *, auto: bool = False) -> None:
        self.run = self.run.play(moves, auto, at=self.elapsed)

    def undo(self) -> None:
        self.run = self.run.undo(self.elapsed)

    def as_race(self, name: str) -> Race:
        """The game as a finished match of one, to replay, review and race."""
        seed, settings = self.run.deal.seed, Settings(goal=self.goal)
        name = self.practice.label if self.practice else name
        race = begin(ev.Created(0, "", name, seed, settings, Origin("practice"), True, None, None))
        opening: list[Event] = [
            ev.Joined(0, 0, name, name, "person", None, None),
            ev.CountingDown(0, 0),
            ev.Started(0),
        ]
        actions = map(_as_event, self.run.actions)
        ending = [] if self.won else [ev.Resigned(self.elapsed, 0)]
        race = reduce(evolve, [*opening, *actions, *ending], race)
        return evolve(race, finish(race, self.elapsed, "done"))


def _as_event(action: Action) -> Event:
    if action.moves:
        return ev.Moved(action.at, 0, action.moves, action.auto)
    return ev.Rewound(action.at, 0, action.rewound) if action.rewound else ev.Undone(action.at, 0)


def winnable_deal() -> Deal:
    """A random deal that the solver has won, with a seed short enough to pass on."""
    while True:
        dealt = deal(secrets.token_hex(4))
        if first_win(dealt).outcome == "won":
            return dealt
