"""Queries for the leaderboard and the daily boards."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from engine.game import CARDS_IN_GAME
from engine.race.scoring.outcome import ORDER_OF_ATTEMPTS
from engine.race.view import daily_opens_at, daily_seal
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import Indexes, daily_reached, value_of
from race_server.club.listing import Listing, banned_players
from race_server.protocol import club_replies as replies
from race_server.protocol.state import Sentence
from race_server.store import Row
from race_server.support.pacing import gather_in_turns


class Paging(NamedTuple):
    offset: int
    limit: int


class _Board(NamedTuple):
    """A page of rows with their places, and the viewer's own if there is one."""

    total: int
    page: list[tuple[int, Row]]
    own: list[tuple[int, Row]]


async def _read(indexes: Indexes, index: str, viewer: str, paging: Paging) -> _Board:
    listing = await Listing.of(indexes, index)
    page = await listing.rows(offset=paging.offset, limit=paging.limit)
    own = await listing.find(viewer)
    return _Board(
        await listing.count(),
        list(enumerate(page, paging.offset + 1)),
        [(own[0] + 1, own[1])] if own else [],
    )


async def leaderboard(indexes: Indexes, viewer: str, paging: Paging) -> replies.Leaderboard:
    total, page, own = await _read(indexes, indexes.ratings, viewer, paging)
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
    total, page, own = await _read(indexes, indexes.daily(day), viewer, paging)
    is_open = _is_open(day, now)
    page, own = [await _sharing_places(indexes, day, rows) for rows in (page, own)]
    rows = await _daily_rows(indexes, page + own, is_open)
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
        order=Sentence.of(ORDER_OF_ATTEMPTS),
        streak=career.streak(day_of(now)),
        share=_share_line(day, you, total) if you else None,
        own_match=value_of(own[0][1])["match"] if own else None,
    )


async def _sharing_places(
    indexes: Indexes, day: int, page: list[tuple[int, Row]]
) -> list[tuple[int, Row]]:
    """Gives equal results the place of the first of them, which may be on an earlier page."""
    if not page:
        return page
    (place, first), lowest = page[0], 1
    listing = await Listing.of(indexes, indexes.daily(day))
    # A binary search, which begins next door because most results are unlike any other.
    probe = place - 1
    while lowest < place:
        found = await listing.rows(offset=probe - 1, limit=1)
        if found and found[0].score == first.score:
            place = probe
        else:
            lowest = probe + 1
        probe = (lowest + place) // 2
    places = {first.score: place}
    return [(places.setdefault(found.score, number), found) for number, found in page]


async def archive(indexes: Indexes, paging: Paging, now: int) -> replies.Archive:
    store, banned = indexes.store, await banned_players(indexes)

    async def archived(day: int) -> replies.ArchivedDay:
        listing = await Listing.of(indexes, indexes.daily(day), banned)
        first = list(enumerate(await listing.rows(limit=1), 1))
        best = await _daily_rows(indexes, first, _is_open(day, now))
        total = await listing.count()
        return replies.ArchivedDay(date_of(day), _is_open(day, now), total, next(iter(best), None))

    # Today is the newest row once somebody has played it, and is no part of the archive yet.
    today = sum(map(bool, await store.get(indexes.days, [str(day_of(now))])))
    offset, limit = paging.offset + today, paging.limit
    page = await store.rows(indexes.days, offset=offset, limit=limit, descending=True)
    days = await gather_in_turns(archived, [int(found.score) for found in page])
    return replies.Archive(total=await store.count(indexes.days) - today, days=days)


async def _daily_rows(
    indexes: Indexes, placed: Sequence[tuple[int, Row]], with_links: bool
) -> list[replies.DailyRow]:
    careers = await indexes.careers([found.member for _, found in placed])
    rows = (
        {"reached": daily_reached(found)}
        | value_of(found)
        | {"place": place, "player": found.member, "name": careers[found.member].name}
        | ({} if with_links else {"match": None})
        for place, found in placed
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
