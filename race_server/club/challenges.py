"""A challenge's ranking: the rows that attempts give, and the query that reads them.

A row names a player and a result, and never the match or the party in which it was played.
"""

from functools import lru_cache
from typing import Any

from engine.race import Race
from engine.race.scoring.attempts import order_in_words
from engine.race.settings import RankBy
from race_server.club.entries import Placing, Result
from race_server.club.indexes import Indexes, is_void, position_of, row
from race_server.club.listing import Listing, banned_players
from race_server.club.ranking import CHALLENGE_SCALE, Entry, Ranking
from race_server.club.results import placings_of, result_of
from race_server.protocol.challenges import ChallengeBoard, ChallengeRow
from race_server.protocol.state import Sentence
from race_server.store import Row
from race_server.store.base import VERSION_BYTES

_END_OF_TIME = 2 ** (8 * VERSION_BYTES) - 1
# The score of an attempt that had help. It is not listed, but it was the player's first.
_HELPED, _MOST_HELPED = -1, 100_000


def challenge_index(indexes: Indexes, code: str, goal: int, rank_by: RankBy) -> str:
    """An attempt on other terms than the match's can't be compared, and goes to another index."""
    return f"{indexes.prefix}challenge:{code}:{goal}" + ":moves" * (rank_by == "moves")


def attempt_row(result: Result, placing: Placing) -> Row:
    """Its version falls as its start gets later, so the store keeps the attempt begun first."""
    score, player, figures = _entry(placing, placing.goal or result.goal, result.rank_by)
    return row(player, _HELPED if placing.helped else score, _END_OF_TIME - result.at, figures)


def _entry(placing: Placing, goal: int, rank_by: RankBy, **more: bool) -> Entry:
    entry = CHALLENGE_SCALE.entry(placing, goal, rank_by)
    return entry._replace(
        figures={"name": placing.name, "kind": placing.kind, **entry.figures, **more}
    )


@lru_cache(maxsize=1)
def _originals(race: Race) -> dict[str, Entry]:
    played = (x for x in placings_of(race) if x.moves and not x.kicked and x.goal is None)
    terms = race.info.settings.goal, race.info.settings.rank_by
    return {x.player: _entry(x, *terms, original=True) for x in played}


async def challenge_board(
    indexes: Indexes, race: Race, viewer: str, offset: int, limit: int, attempt: Race | None
) -> ChallengeBoard:
    """For one who played in the match itself without a handicap, that is the first attempt.

    `attempt` is the viewer's earliest that is unfinished. The result of one that they began later
    is left out, since this one will replace it.
    """
    store, code, goal = indexes.store, race.info.match, race.info.settings.goal
    rank_by = race.info.settings.rank_by
    index = challenge_index(indexes, code, goal, rank_by)
    banned = await banned_players(indexes)
    helped = {race.seats[number].who.player for number in race.info.helped}
    originals = {
        x: entry for x, entry in _originals(race).items() if x not in banned and x not in helped
    }
    hidden = banned | helped
    hidden |= {found.member for found in await store.rows(index, limit=_MOST_HELPED, up_to=_HELPED)}
    if (result := result_of(race)) and is_void(*await store.get(indexes.state, [result.key])):
        originals = {}
    (ranked_attempt,) = await store.get(index, [viewer])
    began = _END_OF_TIME - position_of(ranked_attempt) if ranked_attempt else _END_OF_TIME
    if attempt and (
        viewer in originals or viewer in helped or began <= (attempt.info.starts_at or 0)
    ):
        attempt = None
    left_out = {*originals, viewer} if attempt else set(originals)
    listing = await Listing.of(indexes, index, hidden | left_out)
    ranking = Ranking(listing, CHALLENGE_SCALE, list(originals.values()))
    page, own = await ranking.page(offset, limit), await ranking.find(viewer)
    careers = await indexes.careers([viewer, *(entry.player for _, entry in page)])

    def ranked(place: int, entry: Entry) -> ChallengeRow:
        career = careers[entry.player]
        figures: dict[str, Any] = {"original": False} | entry.figures
        figures |= {"name": career.name} if career.renamed else {}
        return ChallengeRow(place, entry.player, **figures)

    return ChallengeBoard(
        match=code,
        goal=goal,
        rank_by=rank_by,
        has_ghosts=any(seat.run.n for seat in race.seats.values()),
        total=await ranking.count(),
        rows=[ranked(*each) for each in page],
        you=ranked(*own) if own else None,
        attempt=attempt.info.match if attempt else None,
        order=Sentence.of(order_in_words(rank_by)),
    )
