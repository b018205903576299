"""Ranks the attempts at one deal that an index holds: a day's, or a challenge's."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from engine.race.scoring.attempts import Figures
from engine.race.settings import RankBy
from race_server.club.entries import Placing
from race_server.club.indexes import value_of
from race_server.club.listing import Listing
from race_server.store import Row

_score = attrgetter("score")


class Entry(NamedTuple):
    """One player's game. A lower `score` is better, and `figures` are the fields of its row."""

    score: int
    player: str
    figures: dict[str, Any]


class Scale(NamedTuple):
    """Packs the order of attempts at one goal into the 53 bits of a row's score."""

    time_bits: int
    moves_bits: int

    def entry(self, placing: Placing, goal: int, rank_by: RankBy) -> Entry:
        progress = placing.status, placing.home, goal, placing.moves
        figures = Figures(*progress, placing.time, placing.reached, placing.penalty)
        score, widths = max(0, goal - placing.home), self[::-1] if rank_by == "moves" else self
        for value, bits in zip(figures.order(rank_by)[1:], widths, strict=True):
            score = score << bits | min(value, 2**bits - 1)
        fields = {name: x for name, x in figures._asdict().items() if name != "goal"}
        return Entry(score, placing.player, fields)

    def stored(self, found: Row) -> Entry:
        """A row of format 2 has its time only in its score."""
        score = int(found.score)
        reached = score >> self.moves_bits & (2**self.time_bits - 1)
        return Entry(score, found.member, {"reached": reached} | value_of(found))


# Stored rows have these scales.
DAILY_SCALE, CHALLENGE_SCALE = Scale(22, 22), Scale(27, 18)


class Ranking:
    """The rows of `listing`, among `others` that it lacks. Equal results share a place."""

    def __init__(self, listing: Listing, scale: Scale, others: Sequence[Entry] = ()) -> None:
        self._listing, self._scale = listing, scale
        self._others = sorted(others, key=_score)

    async def count(self) -> int:
        return len(self._others) + await self._listing.count()

    async def page(self, offset: int, limit: int) -> list[tuple[int, Entry]]:
        # These rows come before the page, wherever the others fall.
        skipped = max(0, offset - len(self._others))
        start = offset - skipped
        rows = await self._listing.rows(offset=skipped, limit=start + limit)
        merged = sorted([*self._others, *map(self._scale.stored, rows)], key=_score)
        page = merged[start : start + limit]
        # Its first result may equal one on an earlier page.
        places = {page[0].score: await self._place(page[0])} if page and offset else {}
        return [(places.setdefault(x.score, n), x) for n, x in enumerate(page, offset + 1)]

    async def find(self, player: str) -> tuple[int, Entry] | None:
        entry = next((entry for entry in self._others if entry.player == player), None)
        if entry is None and (found := await self._listing.find(player)):
            entry = self._scale.stored(found[1])
        return (await self._place(entry), entry) if entry else None

    async def _place(self, entry: Entry) -> int:
        ahead = bisect_left(self._others, entry.score, key=_score)
        return 1 + ahead + await self._listing.count_up_to(entry.score - 1)
