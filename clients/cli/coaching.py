"""A review's coaching as a list, for `skippy review` and the terminal's review page."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.game import Move
from engine.sentences import Sentence
from engine.solver.coaching import Coaching


class Lesson(NamedTuple):
    """A remark on the position after action `n`, and the `better` moves from there, if any."""

    n: int
    at: int
    text: str
    better: tuple[Move, ...]


def lessons(coaching: Coaching) -> list[Lesson]:
    """The losing move first, then the costliest places."""
    found = [Lesson(x.n, x.at, in_english(x.says), x.better) for x in coaching.costly]
    if mistake := coaching.mistake:
        found.insert(0, Lesson(mistake.n, mistake.at, in_english(mistake.says), (mistake.better,)))
    return found


def in_english(sentences: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)
