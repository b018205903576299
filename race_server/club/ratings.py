"""Which races move ratings, and by how much: openskill's update, with limits against farming.

`benchmarks/ratings.py` compares the models, and `benchmarks/farms.py` measures the limits.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import copysign
from statistics import fmean
from typing import Any

from engine.race import Worth
from engine.sentences import Sentence, say
from race_server.club.careers import POINTS_A_MU, Career
from race_server.club.entries import Result
from race_server.club.results import MOVES_TO_TAKE_PART, SHORTEST_SPRINT, SPRINT

# The most points that a player can be up, or down, against one opponent.
MOST_FROM_ONE_OPPONENT = 200
# Wins over provisional players, who may be throwaway identities, lift nobody past this rating.
PROVISIONAL_CEILING = 1800
# The model compares a player with this many on either side in the standings.
_NEIGHBOURS = 4
# `MOST_FROM_ONE_OPPONENT` is tracked for this many opponents: those with the largest balances.
_OPPONENTS_KEPT = 32
_STARTS_KEPT = 8
_RATED_KINDS_BEFORE_RANKED = ("race", "quick", "series")
_DEALT_HOME = 1


def is_rated(result: Result) -> bool:
    if result.revision >= 3:
        return result.ranked and why_unrated(result) is None
    people = [each for each in result.placings if each.on_boards]
    decided = result.reason != "host" or any(each.status == "finished" for each in people)
    if result.revision == 2:
        decided = decided and any(each.home > _DEALT_HOME for each in people)
    is_race = result.kind in _RATED_KINDS_BEFORE_RANKED
    return is_race and result.secret_deal and len(people) >= 2 and decided


def why_unrated(result: Result, player: str | None = None) -> Sentence | None:
    """Why a ranked race moves no rating, or else why it does not move this player's."""
    people = [each for each in result.placings if each.on_boards and each.took_part]
    own = next((each for each in result.placings if each.player == player), None)
    if own and own.too_fast:
        return say("unrated_too_fast", "Not rated: no person could keep that pace.")
    if own and not own.took_part:
        return say(
            "unrated_no_part",
            "Not rated: that takes {moves} moves and a card brought home.",
            moves=MOVES_TO_TAKE_PART,
        )
    if len(people) < 2:
        return say("unrated_no_rival", "Not rated: that takes two people who really play.")
    if result.reason == "host" and all(each.status != "finished" for each in people):
        return say("unrated_called_off", "Not rated: it was called off before anyone finished.")
    # Otherwise a race could be rated after a few seconds, if all resigned or time ran out.
    if all(each.home < SPRINT for each in people):
        return say("unrated_too_short", "Not rated: nobody got {home} cards home.", home=SPRINT)
    return None


def rate_ranked(careers: Mapping[str, Career], worths: Sequence[Worth], started_at: int) -> None:
    """Updates the ratings of a ranked race's players, given by id in order of place."""
    players = list(careers)
    provisional = {player for player, career in careers.items() if career.provisional}
    skills = _skills_after(list(careers.values()), worths, first_model=False)
    for position, (career, (mu, sigma)) in enumerate(zip(careers.values(), skills, strict=True)):
        points, place = (mu - career.mu) * POINTS_A_MU, worths[position].place
        # A person plays one race at a time. In the others, they can only lose.
        if any(abs(started_at - other) < SHORTEST_SPRINT for other in career.ranked_starts):
            points = min(points, 0)
        else:
            career.sigma = sigma
            career.ranked_starts = [*career.ranked_starts, started_at][-_STARTS_KEPT:]
        nearby = range(
            max(0, position - _NEIGHBOURS), min(len(players), position + _NEIGHBOURS + 1)
        )
        # A gain comes from those behind or level, and a loss goes to those ahead or level.
        opponents = [
            players[other]
            for other in nearby
            if other != position and (worths[other].place - place) * points >= 0
        ]
        for opponent in opponents:
            _move_rating(career, opponent, points / len(opponents), opponent in provisional)
        career.rated += 1


def _move_rating(career: Career, opponent: str, points: float, is_provisional: bool) -> None:
    """Points fade as the balance against an opponent nears its limit. Winning back is in full."""
    balances = career.balances
    balance = balances.pop(opponent, 0.0)
    room = MOST_FROM_ONE_OPPONENT - max(0, balance if points > 0 else -balance)
    points = copysign(min(room, abs(points) * room / MOST_FROM_ONE_OPPONENT), points)
    if is_provisional:
        points = min(points, max(0, PROVISIONAL_CEILING - career.rating))
    career.mu += points / POINTS_A_MU
    if len(balances) >= _OPPONENTS_KEPT:
        del balances[min(balances, key=lambda other: (abs(balances[other]), other))]
    balances[opponent] = balance + points


def rate_as_before_ranked(
    careers: Sequence[Career], worths: Sequence[Worth], revision: int
) -> None:
    """Updates ratings for a match of revision 1 or 2, so that a rebuild gives the same ones."""
    skills = _skills_after(careers, worths, first_model=revision == 1)
    for career, (mu, sigma), earned in zip(careers, skills, worths, strict=True):
        career.mu = min(mu, career.mu) if earned.interfered else mu
        career.sigma = sigma
        career.rated += 1


def _skills_after(
    careers: Sequence[Career], worths: Sequence[Worth], *, first_model: bool
) -> list[tuple[float, float]]:
    """The model's new mu and sigma for each player of a race."""
    # Slow to load, and many servers rate nobody.
    from openskill.models import BradleyTerryPart, PlackettLuce

    model: Any = PlackettLuce() if first_model else BradleyTerryPart(window_size=_NEIGHBOURS)
    places = [earned.place for earned in worths]
    teams = [[model.rating(career.mu, career.sigma)] for career in careers]
    skills = [skill for (skill,) in model.rate(teams, ranks=places)]
    # The model compares neighbours, so a tie would otherwise favour one end of it.
    gains: defaultdict[int, list[float]] = defaultdict(list)
    for career, skill, place in zip(careers, skills, places, strict=True):
        gains[place].append(skill.mu - career.mu)
    return [
        (skill.mu if len(gains[place]) == 1 else career.mu + fmean(gains[place]), skill.sigma)
        for career, skill, place in zip(careers, skills, places, strict=True)
    ]
