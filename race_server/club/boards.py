"""Queries for the leaderboard and the daily boards."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from engine.game import CARDS_IN_GAME
from engine.race.scoring.attempts import order_in_words
from engine.race.view import daily_opens_at, daily_seal
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import Indexes
from race_server.club.listing import Listing, banned_players
from race_server.club.ranking import DAILY_SCALE, Entry, Ranking
from race_server.protocol import club_replies as replies
from race_server.protocol.state import Sentence
from race_server.store import Row
from race_server.support.pacing import gather_in_turns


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


def _is_open(day: int, now: int) -> bool:
    return daily_seal(begins_at(day), now) is None


async def daily_board(
    indexes: Indexes, day: int, seed: str | None, viewer: str, paging: Paging, now: int
) -> replies.Daily:
    """A day's board. Its `seed` and its replays are left out until the day is open."""
    ranking, is_open = await daily_ranking(indexes, day), _is_open(day, now)
    total, page, own = (
        await ranking.count(),
        await ranking.page(*paging),
        await ranking.find(viewer),
    )
    rows = await _daily_rows(indexes, [*page, own] if own else page, is_open)
    you = rows.pop() if own else None
    career = await indexes.career(viewer)
    return replies.Daily(
        day=date_of(day),
        today=date_of(day_of(now)),
        ends_at=begins_at(day + 1),
        opens_at=daily_opens_at(begins_at(day)),
        open=is_open,
        seed=seed if is_open else None,
        total=total,
        rows=rows,
        you=you,
        played=you is not None or career.has_played(day),
        attempt=None,
        order=Sentence.of(order_in_words("time")),
        streak=career.streak(day_of(now)),
        share=_share_line(day, you, total) if you else None,
        own_match=own[1].figures["match"] if own else None,
    )


async def daily_ranking(indexes: Indexes, day: int, banned: set[str] | None = None) -> Ranking:
    return Ranking(await Listing.of(indexes, indexes.daily(day), banned), DAILY_SCALE)


async def archive(indexes: Indexes, paging: Paging, now: int) -> replies.Archive:
    store, banned = indexes.store, await banned_players(indexes)

    async def archived(day: int) -> replies.ArchivedDay:
        ranking = await daily_ranking(indexes, day, banned)
        best = await _daily_rows(indexes, await ranking.page(0, 1), _is_open(day, now))
        total = await ranking.count()
        return replies.ArchivedDay(date_of(day), _is_open(day, now), total, next(iter(best), None))

    # Today is the newest row once somebody has played it, and is no part of the archive yet.
    today = sum(map(bool, await store.get(indexes.days, [str(day_of(now))])))
    offset, limit = paging.offset + today, paging.limit
    page = await store.rows(indexes.days, offset=offset, limit=limit, descending=True)
    days = await gather_in_turns(archived, [int(found.score) for found in page])
    return replies.Archive(total=await store.count(indexes.days) - today, days=days)


async def _daily_rows(
    indexes: Indexes, placed: Sequence[tuple[int, Entry]], with_links: bool
) -> list[replies.DailyRow]:
    careers = await indexes.careers([entry.player for _, entry in placed])
    rows = (
        entry.figures
        | {"place": place, "player": entry.player, "name": careers[entry.player].name}
        | ({} if with_links else {"match": None})
        for place, entry in placed
    )
    return [msgspec.convert(row, replies.DailyRow) for row in rows]


def _share_line(day: int, you: replies.DailyRow, total: int) -> str:
    """A result as a line to post. It names no card and no move."""
    result = f"{you.home} of {CARDS_IN_GAME} cards home"
    if you.time is not None:
        result = "won in {}:{:02}".format(*divmod((you.time + you.penalty) // 1000, 60))
    streak = f", {you.streak} days in a row" if you.streak > 1 else ""
    moves = f"{you.moves} move{'s' * (you.moves != 1)}"
    return f"Skippy daily {date_of(day)}: {result}, {moves}, place {you.place} of {total}{streak}"
