"""Ranks the attempts at one deal that an index holds: a day's, or a challenge's."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from engine.game import CARDS_IN_GAME
from engine.outcome import with_places
from engine.race.scoring.attempts import Figures, order_in_words
from engine.race.settings import RankBy
from race_server.club.entries import Placing
from race_server.club.indexes import Indexes, value_of
from race_server.club.listing import Listing
from race_server.protocol.attempts import AttemptBoard, AttemptRow
from race_server.protocol.state import Sentence
from race_server.store import Row

_score = attrgetter("score")


class Entry(NamedTuple):
    """One player's game. A lower `score` is better, and `figures` are the fields of its row."""

    score: int
    player: str
    figures: dict[str, Any]


class Terms(NamedTuple):
    """What the attempts are ranked by. That order is packed into the 53 bits of a row's score."""

    goal: int
    rank_by: RankBy
    time_bits: int
    moves_bits: int

    def entry(self, placing: Placing, **more: object) -> Entry:
        progress = placing.status, placing.home, self.goal, placing.moves
        figures = Figures(*progress, placing.time, placing.reached, placing.penalty)
        score, widths = max(0, self.goal - placing.home), (self.time_bits, self.moves_bits)
        widths = widths[::-1] if self.rank_by == "moves" else widths
        for value, bits in zip(figures.order(self.rank_by)[1:], widths, strict=True):
            score = score << bits | min(value, 2**bits - 1)
        fields = {name: x for name, x in figures._asdict().items() if name != "goal"}
        return Entry(score, placing.player, fields | more)

    def stored(self, found: Row) -> Entry:
        """A row of format 2 has its time only in its score."""
        score = int(found.score)
        reached = score >> self.moves_bits & (2**self.time_bits - 1)
        return Entry(score, found.member, {"reached": reached} | value_of(found))


# Stored rows have these widths.
DAILY_TERMS = Terms(CARDS_IN_GAME, "time", 22, 22)


def challenge_terms(goal: int, rank_by: RankBy) -> Terms:
    return Terms(goal, rank_by, 27, 18)


@dataclass(frozen=True)
class Ranking:
    """The rows of `listing`, among `others` that it lacks, which are given best first.

    While the deal is `sealed`, no row gives its attempt's match.
    """

    indexes: Indexes
    listing: Listing
    terms: Terms
    others: Sequence[Entry] = ()
    sealed: bool = True

    async def board(self, viewer: str | None, offset: int, limit: int) -> AttemptBoard:
        page, own = await self._page(offset, limit), await self._find(viewer) if viewer else []
        rows = await self._rows([*page, *own])
        you = rows.pop() if own else None
        return self._board(len(self.others) + await self.listing.count(), rows, you)

    async def among(self, players: Sequence[str]) -> AttemptBoard:
        """The ranking as if only these had played."""
        found = await self.indexes.store.get(self.listing.index, players) if players else []
        entries = sorted(map(self.terms.stored, filter(None, found)), key=_score)
        return self._board(len(entries), await self._rows(with_places(entries, _score)), None)

    def _board(self, total: int, rows: list[AttemptRow], you: AttemptRow | None) -> AttemptBoard:
        return AttemptBoard(total, rows, you, None, Sentence.of(order_in_words(self.terms.rank_by)))

    async def _page(self, offset: int, limit: int) -> list[tuple[int, Entry]]:
        # These rows come before the page, wherever the others fall.
        skipped = max(0, offset - len(self.others))
        start = offset - skipped
        rows = await self.listing.rows(offset=skipped, limit=start + limit)
        merged = sorted([*self.others, *map(self.terms.stored, rows)], key=_score)
        page = with_places(merged[start : start + limit], _score, offset + 1)
        # Its first result may equal one on an earlier page.
        first = await self._place(page[0][1]) if page and offset else 1
        return [(first if place == offset + 1 else place, entry) for place, entry in page]

    async def _find(self, player: str) -> list[tuple[int, Entry]]:
        entry = next((entry for entry in self.others if entry.player == player), None)
        if entry is None and (found := await self.listing.find(player)):
            entry = self.terms.stored(found[1])
        return [(await self._place(entry), entry)] if entry else []

    async def _place(self, entry: Entry) -> int:
        ahead = bisect_left(self.others, entry.score, key=_score)
        return 1 + ahead + await self.listing.count_up_to(entry.score - 1)

    async def _rows(self, placed: Sequence[tuple[int, Entry]]) -> list[AttemptRow]:
        """A stored name stands until its player renames themselves. A ghost has no other."""
        careers, rows = await self.indexes.careers([entry.player for _, entry in placed]), []
        for place, (_, player, figures) in placed:
            career = careers[player]
            name = career.name if career.renamed else figures.get("name", career.name)
            row = figures | {"place": place, "player": player, "name": name}
            row |= {"goal": self.terms.goal} | ({"match": None} if self.sealed else {})
            rows.append(msgspec.convert(row, AttemptRow))
        return rows
