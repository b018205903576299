"""Bringing the indexes up to the end of the ledger. Any number of nodes may do so at once.

The state index is written last and whole. A crash before that leaves the cursor where it was, and
the next try writes the same rows again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from race_server.club import entries
from race_server.club.indexes import (
    CURSOR,
    Indexes,
    career_of,
    head_of,
    position_of,
    row,
    value_of,
)
from race_server.club.tally import Meeting, Tally, players_in
from race_server.store import Head, Page

# Few, since on SQLite a move's append waits behind them.
_WRITES_AT_ONCE = 4


async def catch_up(
    indexes: Indexes, page_size: int = 50, reached: Callable[[int], None] = lambda _: None
) -> bool:
    """False if the ledger has lost a tail that these indexes hold."""
    while True:
        (cursor,) = await indexes.store.get(indexes.state, [CURSOR])
        page = await indexes.store.read(entries.LEDGER, head_of(cursor), page_size)
        if page is None:
            return False
        if page.entries:
            await _project(indexes, head_of(cursor), page)
        reached(page.head.length)
        if not page.more:
            return True


async def _project(indexes: Indexes, start: Head, page: Page) -> None:
    store, new = indexes.store, list(map(entries.decode, page.entries))
    players = list({player: None for entry in new for player in players_in(entry)})
    cursor, *found = await store.get(indexes.state, [CURSOR, *players])
    # Another node may have projected some of the page since it was read.
    skipped = head_of(cursor).length - start.length
    if not 0 <= skipped < len(new):
        return
    tally = Tally(indexes, dict(zip(players, map(career_of, found), strict=True)))

    def add_all() -> None:
        for position, entry in list(enumerate(new, start.length + 1))[skipped:]:
            tally.add(position, entry)

    # Rating a large field takes long enough to hold up moves.
    await asyncio.to_thread(add_all)
    writes: list[Callable[[], Awaitable[None]]] = [
        *(partial(store.put, k, list(v.values()), versioned=True) for k, v in tally.rows.items()),
        *(partial(_add_meetings, indexes, *each) for each in tally.meetings.items()),
    ]
    for first in range(0, len(writes), _WRITES_AT_ONCE):
        await asyncio.gather(*(write() for write in writes[first : first + _WRITES_AT_ONCE]))
    end = page.head.length
    careers = (row(player, 0, end, career) for player, career in tally.careers.items())
    state = [*careers, *tally.marks, row(CURSOR, 0, end, page.head)]
    await store.put(indexes.state, state, versioned=True)


async def _add_meetings(indexes: Indexes, player: str, meetings: Sequence[Meeting]) -> None:
    """A row's position tells which meetings it holds already."""
    index, rivals = indexes.rivals(player), list({rival: None for _, rival, _ in meetings})
    scores = {
        rival: (position_of(found), *value_of(found)) if found else (0, 0, 0)
        for rival, found in zip(rivals, await indexes.store.get(index, rivals), strict=True)
    }
    for position, rival, ahead in meetings:
        as_of, wins, losses = scores[rival]
        if position > as_of:
            scores[rival] = position, wins + ahead, losses + (not ahead)
    rows = [row(rival, w + n, as_of, (w, n)) for rival, (as_of, w, n) in scores.items()]
    await indexes.store.put(index, rows, versioned=True)
