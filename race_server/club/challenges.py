"""A challenge's ranking: the rows that attempts give, and the query that reads them.

A row names a player and a result, and never the match or the party in which it was played.
"""

from typing import Any, NamedTuple

from engine.race import Race
from engine.race.scoring.outcome import ORDER_BY_MOVES, ORDER_OF_ATTEMPTS
from engine.race.settings import RankBy
from race_server.club.entries import Placing, Result
from race_server.club.indexes import Indexes, is_void, position_of, row, value_of
from race_server.club.listing import Listing, banned_players
from race_server.club.results import placings_of, result_of
from race_server.protocol.challenges import ChallengeBoard, ChallengeRow
from race_server.protocol.state import Sentence
from race_server.store import Row
from race_server.store.base import VERSION_BYTES
from race_server.support.shared_work import keeps_latest

_END_OF_TIME = 2 ** (8 * VERSION_BYTES) - 1
# The score of an attempt that had help. It is not listed, but it was the player's first.
_HELPED, _MOST_HELPED = -1, 100_000
_MOST_MOVES = 2**18 - 1
_LONGEST = 2**27 - 1


class _Entry(NamedTuple):
    order: int
    player: str
    figures: dict[str, Any]
    original: bool


def challenge_index(indexes: Indexes, code: str, goal: int, rank_by: RankBy) -> str:
    """An attempt on other terms than the match's can't be compared, and goes to another index."""
    return f"{indexes.prefix}challenge:{code}:{goal}" + ":moves" * (rank_by == "moves")


def attempt_row(result: Result, placing: Placing) -> Row:
    """Its version falls as its start gets later, so the store keeps the attempt begun first."""
    order = _order(placing, placing.goal or result.goal, result.rank_by)
    order = _HELPED if placing.helped else order
    return row(placing.player, order, _END_OF_TIME - result.at, _figures(placing))


def _order(placing: Placing, goal: int, rank_by: RankBy) -> int:
    """By cards short of the goal, then time and moves, in the 53 bits of a score."""
    short, moves = max(0, goal - placing.home), min(placing.moves, _MOST_MOVES)
    time = min(placing.reached + placing.penalty, _LONGEST)
    return short << 45 | (moves << 27 | time if rank_by == "moves" else time << 18 | moves)


def _reached(order: int) -> int:
    """For a row of format 2, whose value lacks it."""
    return order >> 18 & _LONGEST


def _figures(placing: Placing) -> dict[str, Any]:
    names = "name", "kind", "status", "home", "moves", "time", "reached", "penalty"
    return {name: getattr(placing, name) for name in names}


@keeps_latest
def _originals(race: Race) -> dict[str, _Entry]:
    played = (x for x in placings_of(race) if x.moves and not x.kicked and x.goal is None)
    terms = race.table.settings.goal, race.table.settings.rank_by
    return {x.player: _Entry(_order(x, *terms), x.player, _figures(x), True) for x in played}


async def challenge_board(
    indexes: Indexes, race: Race, viewer: str, offset: int, limit: int, attempt: Race | None
) -> ChallengeBoard:
    """For one who played in the match itself without a handicap, that is the first attempt.

    `attempt` is the viewer's earliest that is unfinished. The result of one that they began later
    is left out, since this one will replace it.
    """
    store, code, goal = indexes.store, race.table.match, race.table.settings.goal
    rank_by = race.table.settings.rank_by
    index = challenge_index(indexes, code, goal, rank_by)
    banned = await banned_players(indexes)
    helped = {race.seats[number].who.player for number in race.table.helped}
    originals = {
        x: entry for x, entry in _originals(race).items() if x not in banned and x not in helped
    }
    hidden = banned | helped
    hidden |= {found.member for found in await store.rows(index, limit=_MOST_HELPED, up_to=_HELPED)}
    listing = await Listing.of(indexes, index, hidden)
    if (result := result_of(race)) and is_void(*await store.get(indexes.state, [result.key])):
        originals = {}
    (ranked_attempt,) = await store.get(index, [viewer])
    began = _END_OF_TIME - position_of(ranked_attempt) if ranked_attempt else _END_OF_TIME
    if attempt and (
        viewer in originals or viewer in helped or began <= (attempt.table.starts_at or 0)
    ):
        attempt = None
    left_out = {*originals, viewer} if attempt else set(originals)
    count = await listing.count()
    repeats = sum(map(bool, await store.get(index, list(left_out - hidden)))) if count else 0
    own_rank, _ = await listing.find(viewer) or (0, None)
    attempts = await listing.rows(limit=max(offset + limit + repeats, own_rank + 1))
    entries = list(originals.values())
    entries += (
        _Entry(int(found.score), found.member, value_of(found), False)
        for found in attempts
        if found.member not in left_out
    )
    entries.sort(key=lambda entry: entry.order)
    places: dict[int, int] = {}
    for place, entry in enumerate(entries, 1):
        places.setdefault(entry.order, place)
    page = entries[offset : offset + limit]
    own = [entry for entry in entries if entry.player == viewer]
    careers = await indexes.careers([entry.player for entry in page + own])

    def ranked(entry: _Entry) -> ChallengeRow:
        career = careers[entry.player]
        figures: dict[str, Any] = entry.figures | ({"name": career.name} if career.renamed else {})
        figures = {"original": entry.original, "reached": _reached(entry.order)} | figures
        return ChallengeRow(places[entry.order], entry.player, **figures)

    return ChallengeBoard(
        match=code,
        goal=goal,
        rank_by=rank_by,
        has_ghosts=any(seat.run.n for seat in race.seats.values()),
        total=len(originals) + count - repeats,
        rows=[ranked(entry) for entry in page],
        you=ranked(own[0]) if own else None,
        attempt=attempt.table.match if attempt else None,
        order=Sentence.of(ORDER_BY_MOVES if rank_by == "moves" else ORDER_OF_ATTEMPTS),
    )
