"""Updates ratings with openskill. `benchmarks/ratings.py` compares its models."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from engine.race import Worth
from race_server.club.careers import Career


def rate(careers: Sequence[Career], worths: Sequence[Worth], revision: int) -> None:
    """Updates the ratings of one race's players, given in order of place.

    A match of revision 1 keeps the model that it was rated by, so a rebuild gives the same ratings.
    """
    # Slow to load, and many servers rate nobody.
    from openskill.models import BradleyTerryPart, PlackettLuce

    model: Any = PlackettLuce() if revision == 1 else BradleyTerryPart()
    places = [earned.place for earned in worths]
    teams = [[model.rating(career.mu, career.sigma)] for career in careers]
    skills = [skill for (skill,) in model.rate(teams, ranks=places)]
    # The model compares neighbours, so a tie would otherwise favour one end of it.
    gains: defaultdict[int, list[float]] = defaultdict(list)
    for career, skill, place in zip(careers, skills, places, strict=True):
        gains[place].append(skill.mu - career.mu)
    for career, skill, earned in zip(careers, skills, worths, strict=True):
        tied = gains[earned.place]
        mu = skill.mu if len(tied) == 1 else career.mu + fmean(tied)
        career.mu = min(mu, career.mu) if earned.interfered else mu
        career.sigma = skill.sigma
        career.rated += 1
