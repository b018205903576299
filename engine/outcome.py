"""What a result means. Matches, series and tournaments all tell theirs in this form."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.sentences import Sentence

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
