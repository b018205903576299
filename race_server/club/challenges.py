"""A challenge's ranking: the rows that attempts give, and the query that reads them.

A row names a player and a result, and never the match or the party in which it was played.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import asdict

from engine.race import Origin, Race
from engine.race.settings import RankBy
from race_server.club.entries import Placing, Result
from race_server.club.indexes import Indexes, is_void, position_of, row
from race_server.club.listing import Listing, banned_players
from race_server.club.ranking import Entry, Ranking, challenge_terms
from race_server.club.results import placings_of, result_of
from race_server.protocol.challenges import ChallengeBoard
from race_server.store import Row
from race_server.store.base import VERSION_BYTES

_END_OF_TIME = 2 ** (8 * VERSION_BYTES) - 1
# The score of an attempt that had help. It is not listed, but it was the player's first.
_HELPED, _MOST_HELPED = -1, 100_000


def challenge_index(indexes: Indexes, code: str, goal: int, rank_by: RankBy) -> str:
    """An attempt on other terms than the match's can't be compared, and goes to another index."""
    return f"{indexes.prefix}challenge:{code}:{goal}" + ":moves" * (rank_by == "moves")


def attempt_row(result: Result, placing: Placing) -> Row:
    """An attempt's row on the challenge's board.

    The store keeps the row with the highest version. An earlier start gives a higher one, so a
    player's first attempt counts even if a later one ends before it.
    """
    terms = challenge_terms(placing.goal or result.goal, result.rank_by)
    score, player, figures = terms.entry(placing, name=placing.name, kind=placing.kind)
    return row(player, _HELPED if placing.helped else score, _END_OF_TIME - result.at, figures)


@lru_cache(maxsize=1)
def _originals(race: Race) -> dict[str, Entry]:
    played = (x for x in placings_of(race) if x.moves and not x.kicked and x.goal is None)
    terms = challenge_terms(race.info.settings.goal, race.info.settings.rank_by)
    return {x.player: terms.entry(x, name=x.name, kind=x.kind, original=True) for x in played}


def _is_attempt(race: Race, challenge: Race, player: str) -> bool:
    """Whether the player is racing the challenge's ghosts in it, on the challenge's own terms."""
    info, terms, seat = race.info, challenge.info.settings, race.seat_of(player)
    if info.phase not in ("countdown", "racing") or not seat or seat.removed:
        return False
    wanted = Origin("ghost", challenge.info.match), terms.goal, terms.rank_by
    return seat.who.kind == "person" and (info.origin, seat.goal, info.settings.rank_by) == wanted


async def challenge_board(
    indexes: Indexes, race: Race, viewer: str, offset: int, limit: int, current: Sequence[Race]
) -> ChallengeBoard:
    """Ranks each player's first attempt. A game without a handicap in the match itself is one.

    `current` are the races that the viewer may be in. While an attempt among them is unfinished,
    the result of one that began later is left out, since the earlier will replace it.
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
    attempts = (x for x in current if _is_attempt(x, race, viewer))
    attempt = min(attempts, key=lambda x: x.info.starts_at or 0, default=None)
    (ranked_attempt,) = await store.get(index, [viewer])
    began = _END_OF_TIME - position_of(ranked_attempt) if ranked_attempt else _END_OF_TIME
    if attempt and (
        viewer in originals or viewer in helped or began <= (attempt.info.starts_at or 0)
    ):
        attempt = None
    left_out = {*originals, viewer} if attempt else set(originals)
    listing = await Listing.of(indexes, index, hidden | left_out)
    others = sorted(originals.values(), key=lambda entry: entry.score)
    ranking = Ranking(indexes, listing, challenge_terms(goal, rank_by), others)
    board = await ranking.board(viewer, offset, limit)
    board.attempt = attempt.info.match if attempt else None
    has_ghosts = any(seat.run.n for seat in race.seats.values())
    return ChallengeBoard(
        **asdict(board), match=code, goal=goal, rank_by=rank_by, has_ghosts=has_ghosts
    )
