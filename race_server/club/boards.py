"""Queries for the leaderboard and the daily boards."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import asdict, replace

from engine.race.view import daily_opens_at, daily_seal
from engine.sentences import say
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import Indexes, value_of
from race_server.club.listing import Listing, banned_players
from race_server.club.ranking import DAILY_TERMS, Ranking
from race_server.club.sharing import picture, share_line
from race_server.protocol import club_replies as replies
from race_server.protocol.seasons import MembersDaily
from race_server.protocol.state import Sentence
from race_server.store import Row
from race_server.support.pacing import gather_in_turns

_ON_TRUST = say(
    "daily_on_trust",
    "This board runs on trust: anyone could try the deal first under another name. "
    "A party's page ranks the people that you know.",
)


class Paging(NamedTuple):
    offset: int
    limit: int


async def leaderboard(indexes: Indexes, viewer: str, paging: Paging) -> replies.Leaderboard:
    listing = await Listing.of(indexes, indexes.ratings)
    page = list(enumerate(await listing.rows(**paging._asdict()), paging.offset + 1))
    total, listed = await listing.count(), await listing.find(viewer)
    own = [(listed[0] + 1, listed[1])] if listed else []
    careers = await indexes.careers([found.member for _, found in page + own])

    def ranked(place: int, found: Row) -> replies.LeaderboardRow:
        career = careers[found.member]
        return replies.LeaderboardRow(
            place, found.member, career.name, career.rating, career.provisional, career.rated
        )

    rows = [ranked(*each) for each in page]
    return replies.Leaderboard(total=total, rows=rows, you=ranked(*own[0]) if own else None)


async def daily_board(
    indexes: Indexes, day: int, seed: str | None, viewer: str, paging: Paging, now: int
) -> replies.Daily:
    """A day's board. Its `seed` and its replays are left out until the day is open."""
    ranking = await _daily_ranking(indexes, day, now)
    board, career = await ranking.board(viewer, *paging), await indexes.career(viewer)
    you, (stored,) = board.you, await indexes.store.get(indexes.daily(day), [viewer])
    own = value_of(stored) if you and stored else {}
    return replies.Daily(
        **asdict(board),
        day=date_of(day),
        today=date_of(day_of(now)),
        ends_at=begins_at(day + 1),
        opens_at=daily_opens_at(begins_at(day)),
        open=not ranking.sealed,
        seed=None if ranking.sealed else seed,
        played=you is not None or career.has_played(day),
        streak=career.streak(day_of(now)),
        trust=Sentence.of(_ON_TRUST),
        share=share_line(day, you, board.total) if you else None,
        picture=list(picture(you, own.get("splits", ()))) if you else [],
        own_match=own.get("match"),
    )


async def daily_among(
    indexes: Indexes, names: Mapping[str, str], viewer: str, now: int
) -> MembersDaily:
    """Today's results of some players, placed among themselves and under these `names`."""
    day = day_of(now)
    board = await (await _daily_ranking(indexes, day, now, set())).among(list(names))
    return MembersDaily(
        day=date_of(day),
        rows=[replace(row, name=names[row.player] or row.name) for row in board.rows],
        order=board.order,
        played=(await indexes.career(viewer)).has_played(day),
    )


async def _daily_ranking(
    indexes: Indexes, day: int, now: int, banned: set[str] | None = None
) -> Ranking:
    listing = await Listing.of(indexes, indexes.daily(day), banned)
    return Ranking(indexes, listing, DAILY_TERMS, sealed=bool(daily_seal(begins_at(day), now)))


async def archive(indexes: Indexes, paging: Paging, now: int) -> replies.Archive:
    store, banned = indexes.store, await banned_players(indexes)

    async def archived(day: int) -> replies.ArchivedDay:
        ranking = await _daily_ranking(indexes, day, now, banned)
        board = await ranking.board(None, 0, 1)
        best = next(iter(board.rows), None)
        return replies.ArchivedDay(date_of(day), not ranking.sealed, board.total, best)

    # Today is the newest row once somebody has played it, and is no part of the archive yet.
    today = sum(map(bool, await store.get(indexes.days, [str(day_of(now))])))
    offset, limit = paging.offset + today, paging.limit
    page = await store.rows(indexes.days, offset=offset, limit=limit, descending=True)
    days = await gather_in_turns(archived, [int(found.score) for found in page])
    return replies.Archive(total=await store.count(indexes.days) - today, days=days)
