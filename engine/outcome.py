"""What a result means. Matches, series and tournaments all tell theirs in this form."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from engine.sentences import Sentence

Item = TypeVar("Item")

# A headline counts its winners when they are more than this.
NAMES_LISTED = 3


class Outcome(NamedTuple):
    """Who won and why, the same for every viewer. `results` is each player's own, by id.

    A headline's `name` or `names` are those of the `winners`, in their order.
    """

    winners: list[str]
    winning_teams: list[int]
    headline: Sentence
    reasons: list[Sentence]
    results: Mapping[str, Sentence]


def with_places(
    best_first: Iterable[Item], result: Callable[[Item], Hashable], first: int = 1
) -> list[tuple[int, Item]]:
    """Numbers the items from `first`. Those with an equal `result` share a place."""
    places: dict[Hashable, int] = {}
    return [(places.setdefault(result(x), n), x) for n, x in enumerate(best_first, first)]
