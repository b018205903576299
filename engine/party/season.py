"""A party's season: what its evenings and posted deals add up to, until a host starts a new one.

Totals and champions are folded from the scores in the log and never stored, so whatever an
operator renames, erases or makes void changes them too.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.party.events import Score
from engine.party.state import (
    MOST_PEOPLE,
    NIGHT,
    SEASONS_KEPT,
    Champion,
    Party,
    PastSeason,
    Season,
    Tally,
)
from engine.race.events import Kind
from engine.sentences import Sentence, say

# Of this many evenings, and of this many deals, each player's worst one is left out.
DROP_ONE_IN = 4
_CHAMPIONS_KEPT = 20


class Standing(NamedTuple):
    """`dropped` are the points of the evenings and deals that are left out."""

    place: int
    player: str
    name: str
    kind: Kind
    points: int
    wins: int
    dropped: int


def after_race(party: Party, scores: Sequence[Score], at: int) -> Season:
    """A race needs a member and another person, so that nobody gains by racing bots alone."""
    season, earned = party.season, _among_people(party, scores)
    if len(earned) < 2 or not any(party.person(score.player).member for score in earned):
        return season
    if any(score.points for score in earned):
        is_new_evening = season.raced_at is None or at >= season.raced_at + NIGHT
        season = season._replace(evenings=season.evenings + is_new_evening, raced_at=at)
    tallies = dict(season.tallies)
    for score in earned:
        tally = _with_result(tallies.get(score.player), score)
        before = tally.last_points if tally.last_evening == season.evenings else 0
        tallies[score.player] = tally._replace(
            evenings=_recounted(tally.evenings, before, before + score.points),
            last_evening=season.evenings,
            last_points=before + score.points,
        )
    return _bounded(season._replace(tallies=tallies))


def after_deal(party: Party, scores: Sequence[Score]) -> Season:
    season, earned = party.season, _among_people(party, scores)
    tallies = dict(season.tallies)
    for score in earned:
        tally = _with_result(tallies.get(score.player), score)
        tallies[score.player] = tally._replace(deals=_recounted(tally.deals, 0, score.points))
    deals = season.deals + any(score.points for score in earned)
    return _bounded(season._replace(deals=deals, tallies=tallies))


def begin_next(party: Party, at: int) -> Party:
    """A season in which nobody has points leaves no trace, and the next takes its number."""
    season = party.season
    best = [row for row in standings(party) if row.place == 1 and row.points]
    if not best:
        return party._replace(season=Season(season.number, at))
    champions = tuple(Champion(row.player, row.name) for row in best[:_CHAMPIONS_KEPT])
    past = PastSeason(season.number, season.began_at, at, champions, best[0].points)
    return party._replace(
        season=Season(season.number + 1, at),
        past_seasons=(*party.past_seasons, past)[-SEASONS_KEPT:],
    )


def has_totals(party: Party) -> bool:
    return bool(party.season.evenings or party.season.deals or party.past_seasons)


def standings(party: Party) -> list[Standing]:
    return placed(party, totals(party.season))


def totals(season: Season) -> list[Standing]:
    """Everyone who has taken part, by points and then wins, and not yet placed."""
    rows = []
    for player, tally in season.tallies.items():
        parts = (tally.evenings, season.evenings), (tally.deals, season.deals)
        points = sum(_best(counts, held - held // DROP_ONE_IN) for counts, held in parts)
        dropped = sum(_best(counts, held) for counts, held in parts) - points
        rows.append(Standing(0, player, tally.name, tally.kind, points, tally.wins, dropped))
    return sorted(rows, key=lambda row: (-row.points, -row.wins))


def placed(party: Party, rows: Sequence[Standing]) -> list[Standing]:
    """The members, under their latest names. A guest's points show once they are a member."""
    shown, places = list[Standing](), dict[tuple[int, int], int]()
    for row in rows:
        if (person := party.person(row.player)).member and not person.is_out:
            place = places.setdefault((row.points, row.wins), len(shown) + 1)
            shown.append(Standing(place, row.player, person.name or row.name, *row[3:]))
    return shown


def explain(season: Season) -> Iterator[Sentence]:
    """Which results count just now."""
    if dropped := season.evenings // DROP_ONE_IN:
        yield say(
            "season_best_evenings",
            "Each player's best {counted} of the {held} evenings count.",
            counted=season.evenings - dropped,
            held=season.evenings,
        )
    if dropped := season.deals // DROP_ONE_IN:
        yield say(
            "season_best_deals",
            "Each player's best {counted} of the {held} posted deals count.",
            counted=season.deals - dropped,
            held=season.deals,
        )
    if max(season.evenings, season.deals) < DROP_ONE_IN:
        yield say(
            "season_rule",
            "Races and posted deals count. Of every {number} evenings, and of every {number} "
            "deals, your worst is left out, so you can miss one.",
            number=DROP_ONE_IN,
        )


def _among_people(party: Party, scores: Sequence[Score]) -> list[Score]:
    """People's scores, with no point for beating a ghost or a bot of the server's."""
    own = [score for score in scores if score.player in party.people]
    scored = sorted(score.points for score in own if score.points)
    return [x._replace(points=x.points and 1 + bisect_left(scored, x.points)) for x in own]


def _with_result(tally: Tally | None, score: Score) -> Tally:
    if tally is None:
        return Tally(score.name, score.kind, int(score.won), {}, {})
    return Tally(score.name, score.kind, tally.wins + score.won, *tally[3:])


def _recounted(counts: dict[int, int], before: int, after: int) -> dict[int, int]:
    """Moves one result from `before` points to `after`. Results of no points are not counted."""
    changed = dict(counts)
    changed[before] = changed.get(before, 0) - 1
    changed[after] = changed.get(after, 0) + 1
    return {points: count for points, count in changed.items() if points and count}


def _best(counts: dict[int, int], room: int) -> int:
    """The sum of the best `room` results."""
    total = 0
    for points in sorted(counts, reverse=True):
        taken = min(room, counts[points])
        total, room = total + points * taken, room - taken
    return total


def _bounded(season: Season) -> Season:
    if len(season.tallies) <= MOST_PEOPLE:
        return season
    kept = (row.player for row in totals(season)[:MOST_PEOPLE])
    return season._replace(tallies={player: season.tallies[player] for player in kept})
