"""Finds the running races that a board could belong to, so that no hint helps in one unnoticed."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgpack

from engine.game import Board, commitment
from engine.race import Race
from engine.race.decide.help import no_hints
from engine.race.hinting import CONCLUSIVE, layout, likeness, unplayed_parts
from engine.race.settings import DAY, milliseconds
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.registry import Change
from race_server.store import Row, Store
from race_server.support.clock import Clock
from race_server.support.pacing import take_turn

# A row is removed when its match finishes. It lapses only if that match's log is lost.
_LASTS = milliseconds(30 * DAY)
_SEALED = "sealed/"
_ROWS_READ = 5_000
# Only a board that is nearly won fits more than a few deals.
_MATCHES_OPENED = 64


class DealsInPlay:
    """Has an index for each base rank, with the dealt tableau of each unfinished match.

    A deal that is sealed until a time, as the daily deal is, has a row of its own until then,
    or until its attempts are unsealed.
    """

    def __init__(self, store: Store, clock: Clock, matches: Matches) -> None:
        self._store = store
        self._clock = clock
        self._matches = matches
        self._follower = matches.follow(self._note_deals, when=_is_new_or_over)

    async def races_of(self, board: Board, entered: Iterable[str]) -> list[Race]:
        """The matches that a board may come from. Refuses one that comes from a sealed deal.

        The matches that the asker has `entered` are included even if many others fit too.
        """
        await self._follower.catch_up()
        index, now = ExpiringIndex(self._store, _index(board)), self._clock()
        await index.remove_lapsed(now)
        parts, fitting = unplayed_parts(board), dict[str, int]()
        for member, dealt in (await index.values(now, _ROWS_READ)).items():
            await take_turn()
            count = likeness(parts, dealt)
            if count is not None and not member.startswith(_SEALED):
                fitting[member] = count
            elif count is not None and count >= CONCLUSIVE:
                raise no_hints()
        likeliest = heapq.nlargest(_MATCHES_OPENED, fitting, key=fitting.__getitem__)
        codes = {*likeliest, *(code for code in entered if code in fitting)}
        return [race for code in codes if (race := await self._matches.find_readable(code))]

    async def _note_deals(self, races: Mapping[MatchAggregate, Race]) -> None:
        rows, over = defaultdict[str, list[Row]](list), defaultdict[str, list[str]](list)
        for table in (race.info for race in races.values()):
            index = _index(table.deal.board)
            if table.finish:
                over[index].append(table.match)
                if table.policy.solo and table.policy.sealed_until is None:
                    over[index].append(_SEALED + commitment(table.deal.seed))
                continue
            dealt = msgpack.packb(layout(table.deal.board))
            rows[index].append(Row(table.match, self._clock() + _LASTS, dealt))
            if until := table.policy.sealed_until:
                rows[index].append(Row(_SEALED + commitment(table.deal.seed), until, dealt))
        for index, codes in over.items():
            await self._store.remove(index, codes)
        if rows:
            await self._store.put_each(rows)


def _index(board: Board) -> str:
    return f"deals:{board.base}"


def _is_new_or_over(change: Change[Race]) -> bool:
    """A match is indexed as it is created, so that its row is there before anybody sees a card."""
    before, info = change.before and change.before.info, change.state.info
    if before and before.policy.sealed_until != info.policy.sealed_until:
        return True
    return has_just_finished(change) or (before is None and not info.finish)
