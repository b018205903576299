"""What a suite is: contenders that take turns, and the rows that their figures give the report."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from re import Pattern
from typing import NamedTuple

from benchmarks.load.player import Sample
from benchmarks.servers import ROOT

Contenders = dict[str, Callable[[], Awaitable[Sample]]]
Round = dict[str, Sample]

OURS, RELEASE, ECHO = "Skippy Race", "the release", "an echo"
MESSAGES, PATCHES = "Colyseus, messages", "Colyseus, patches"

# A sample has this key if the server could have done more than the load generator asked of it.
GENERATOR_GAVE_OUT = "generator_gave_out"


class Effort(NamedTuple):
    """How much of a suite to run.

    `scale` shrinks every crowd and every duration; targets mean something only at 1. `release` is
    the unpacked source of the commit to compare with. `only` picks contenders by name.
    """

    scale: float = 1
    release: Path | None = None
    only: Pattern[str] | None = None

    @property
    def is_trial(self) -> bool:
        return self.scale < 1

    def includes(self, contender: str) -> bool:
        return not self.only or bool(self.only.search(contender))

    def many(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.scale))

    def seconds(self, seconds: float) -> float:
        return max(0.1, seconds * self.scale)

    def sources(self) -> dict[str, Path]:
        """The trees that this run compares, by their contenders' names."""
        trees = {OURS: ROOT, RELEASE: self.release}
        return {name: tree for name, tree in trees.items() if tree and self.includes(name)}

    def each_source(self, turn: Callable[["Effort", Path], Awaitable[Sample]]) -> Contenders:
        return {name: partial(turn, self, source) for name, source in self.sources().items()}


class Target(NamedTuple):
    """A bound on a row's ratio, or on our own figure if it is not `of_ratio`."""

    bound: float
    is_minimum: bool = False
    of_ratio: bool = True


def at_most_times(ratio: float) -> Target:
    return Target(ratio)


def at_least_times(ratio: float) -> Target:
    return Target(ratio, is_minimum=True)


def at_most(figure: float) -> Target:
    return Target(figure, of_ratio=False)


class Row(NamedTuple):
    """One of our figures, beside that of the contender `against` in the same round."""

    label: str
    figure: str
    against: str | None = None
    target: Target | None = None


class Suite(NamedTuple):
    """`prepare` starts what the rounds share.

    In a suite of `cases`, every contender is a case of our own server, and the worst one counts.
    """

    prepare: Callable[[Effort, AsyncExitStack], Awaitable[Contenders]]
    rows: Sequence[Row]
    rounds: int
    cases: bool = False
    first_round_only: Collection[str] = ()


def against_the_release(
    turn: Callable[[Effort, Path], Awaitable[Sample]], rows: Sequence[Row], rounds: int
) -> Suite:
    """A suite whose turns share nothing: each starts the server of the tree that it is given."""

    async def prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
        return effort.each_source(turn)

    return Suite(prepare, rows, rounds)
