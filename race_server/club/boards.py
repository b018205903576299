"""Queries for the leaderboard and the daily boards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from engine.race.scoring.attempts import order_in_words
from engine.race.view import daily_opens_at, daily_seal
from engine.sentences import say
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import Indexes
from race_server.club.listing import Listing, banned_players
from race_server.club.ranking import DAILY_SCALE, Entry, Ranking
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
    splits = own[1].figures.get("splits", ()) if own else ()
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
        trust=Sentence.of(_ON_TRUST),
        share=share_line(day, you, total) if you else None,
        picture=list(picture(you, splits)) if you else [],
        own_match=own[1].figures["match"] if own else None,
    )


async def daily_among(
    indexes: Indexes, names: Mapping[str, str], viewer: str, now: int
) -> MembersDaily:
    """Today's results of some players, placed among themselves and under these `names`."""
    day, places = day_of(now), dict[int, int]()
    found = await indexes.store.get(indexes.daily(day), list(names)) if names else []
    entries = sorted(map(DAILY_SCALE.stored, filter(None, found)), key=lambda x: x.score)
    placed = [(places.setdefault(x.score, n), x) for n, x in enumerate(entries, 1)]
    rows = await _daily_rows(indexes, placed, with_links=False)
    return MembersDaily(
        day=date_of(day),
        rows=[msgspec.structs.replace(row, name=names[row.player] or row.name) for row in rows],
        order=Sentence.of(order_in_words("time")),
        played=(await indexes.career(viewer)).has_played(day),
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
