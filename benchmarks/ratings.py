"""Compare openskill's models on simulated players of known strength, in fields of 2, 8 and 30.

A player's showing in a race is their strength plus luck, both normal and of equal spread. Run it
with `python -m benchmarks.ratings`. It is seeded, so its figures are the same on any machine.
"""

import random
from collections.abc import Iterator
from statistics import correlation, mean, stdev
from typing import Any

from openskill import models

from race_server.club.careers import Career

PLAYERS, MOST_RACES, FIELDS = 240, 60, (2, 8, 30)
MODELS = (
    models.BradleyTerryPart,
    models.PlackettLuce,
    models.ThurstoneMostellerPart,
    models.BradleyTerryFull,
    models.ThurstoneMostellerFull,
)


def season(model: Any, field: int, strengths: list[float]) -> Iterator[list[Career]]:
    """Everyone's career after each round, in which all race once in fields drawn at random."""
    chance, skills = random.Random(field), [model.rating() for _ in strengths]
    for _ in range(MOST_RACES):
        drawn = chance.sample(range(PLAYERS), PLAYERS)
        for start in range(0, PLAYERS, field):
            order = sorted(drawn[start : start + field], key=lambda x: chance.gauss(-strengths[x]))
            for player, (skill,) in zip(
                order, model.rate([[skills[x]] for x in order]), strict=True
            ):
                skills[player] = skill
        yield [Career(mu=skill.mu, sigma=skill.sigma) for skill in skills]


def when_settled(model: Any, field: int, strengths: list[float]) -> tuple[int, list[int]] | None:
    """The number of races after which half of the players have settled, and all ratings then."""
    for races, careers in enumerate(season(model, field, strengths), 1):
        if mean(career.provisional for career in careers) <= 0.5:
            return races, [career.rating for career in careers]
    return None


def main() -> None:
    chance = random.Random(0)
    strengths = [chance.gauss() for _ in range(PLAYERS)]
    print("| Model | Field | Races to settle | Correlation with strength | Spread among equals |")
    print("|---|---|---|---|---|")
    for model in MODELS:
        for field in FIELDS:
            varied = when_settled(model(), field, strengths)
            equal = when_settled(model(), field, [0.0] * PLAYERS)
            races = varied[0] if varied else f"over {MOST_RACES}"
            fit = f"{correlation(varied[1], strengths):.2f}" if varied else "-"
            spread = f"{stdev(equal[1]):.0f}" if equal else "-"
            print(f"| {model.__name__} | {field} | {races} | {fit} | {spread} |")


if __name__ == "__main__":
    main()
