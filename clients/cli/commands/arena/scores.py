"""Adding up a contest, and telling a difference from chance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from statistics import fmean

from clients.cli.commands.arena.contest import Game, Round

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Loss:
    seed: str
    home: int
    moves: int
    reason: str


@dataclass(frozen=True)
class Versus:
    """On how many deals an entrant did `better` and `worse` than the one called `name`."""

    name: str
    better: int
    worse: int
    p: float
    significant: bool


@dataclass(frozen=True)
class Score:
    """One entrant's result. `home` is a mean of all deals, and `over_par` of those won."""

    name: str
    won: int
    deals: int
    home: float
    over_par: float | None
    losses: list[Loss]
    versus: list[Versus] = field(default_factory=list)


def score_contest(names: Sequence[str], rounds: Sequence[Round]) -> list[Score]:
    """A score for each name, in the order of each round's games."""
    scores = [_score(name, index, rounds) for index, name in enumerate(names)]
    pairs = list(combinations(range(len(names)), 2))
    counts = [_count_leads(one, other, rounds) for one, other in pairs]
    chances = holm([sign_test(*count) for count in counts])
    for (one, other), (better, worse), p in zip(pairs, counts, chances, strict=True):
        scores[one].versus.append(Versus(names[other], better, worse, p, p < SIGNIFICANCE))
        scores[other].versus.append(Versus(names[one], worse, better, p, p < SIGNIFICANCE))
    return scores


def sign_test(better: int, worse: int) -> float:
    """The chance that a fair coin gives a split as uneven as this, either way."""
    tosses = better + worse
    tail = sum(comb(tosses, heads) for heads in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / (1 << tosses))


def holm(chances: Sequence[float]) -> list[float]:
    """P-values adjusted for how many there are, since among many pairs some differ by luck."""
    adjusted, highest = list(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = max(highest, chances[index] * (len(chances) - rank))
        adjusted[index] = min(1.0, highest)
    return adjusted


def _score(name: str, index: int, rounds: Sequence[Round]) -> Score:
    played = [(each, each.games[index]) for each in rounds]
    over_par = [game.moves - each.par for each, game in played if game.won and each.par]
    return Score(
        name=name,
        won=sum(game.won for _, game in played),
        deals=len(rounds),
        home=round(fmean(game.home for _, game in played), 2),
        over_par=round(fmean(over_par), 2) if over_par else None,
        losses=[
            Loss(each.seed, game.home, game.moves, game.reason)
            for each, game in played
            if game.reason is not None
        ],
    )


def _count_leads(one: int, other: int, rounds: Sequence[Round]) -> tuple[int, int]:
    merits = [(_merit(each.games[one]), _merit(each.games[other])) for each in rounds]
    return sum(a > b for a, b in merits), sum(a < b for a, b in merits)


def _merit(game: Game) -> tuple[int, int]:
    return game.home, -game.moves if game.won else 0
