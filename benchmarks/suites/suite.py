"""What a suite is: contenders that take turns, and targets for their figures."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from re import Pattern
from typing import Literal, NamedTuple

from benchmarks.load.player import Sample

Contenders = Mapping[str, Callable[[], Awaitable[Sample]]]
Round = dict[str, Sample]

DELIVERY_MS = 150


class Effort(NamedTuple):
    """How much of a suite to run.

    `scale` shrinks every crowd and every duration; targets mean something only at 1. `release` is
    the unpacked source of the commit to compare with. `only` picks contenders by name.
    """

    scale: float
    peers: bool
    release: Path | None = None
    only: Pattern[str] | None = None

    def includes(self, contender: str) -> bool:
        return not self.only or bool(self.only.search(contender))

    def many(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.scale))

    def seconds(self, seconds: float) -> float:
        return max(0.25, seconds * self.scale)


class Target(NamedTuple):
    """A contender's figure, divided by that of `against` in the same round if there is one.

    With no `bound` the figure is only reported.
    """

    figure: str
    contender: str
    against: str | None = None
    bound: tuple[Literal["at least", "at most"], float] | None = None


class Suite(NamedTuple):
    """`prepare` starts what the rounds share. A suite that is not `noisy` needs only one round."""

    title: str
    prepare: Callable[[Effort, AsyncExitStack], Awaitable[Contenders]]
    columns: Sequence[str]
    targets: Sequence[Target]
    noisy: bool = True


def delivered_in_time(*contenders: str) -> list[Target]:
    return [Target("delivery_p99", name, bound=("at most", DELIVERY_MS)) for name in contenders]
