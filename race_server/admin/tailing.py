"""Follows the events of all matches in a store, and leaves out what is still a secret."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any

from engine.game import commitment
from engine.race import Event, Race, view
from engine.race.events import Created, Finished, Moved, Unsealed
from engine.race.record import event_fields
from engine.refusal import Refusal
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.store import EMPTY, Head, Store, StoreError
from race_server.store.archive import CopyMissing, NoArchive
from race_server.store.raw_logs import each_head
from race_server.support.clock import Clock

Line = dict[str, Any]

_SECRETS = frozenset({"seed", "script", "session", "key", "party"})
_POLL_SECONDS = 1
_MOST_RUNNING = 100_000


def public_line(race: Race, event: Event, position: int, now: int) -> Line:
    """An event as `skippy tail` prints it. `race` is the match at that event or later."""
    whole = event_fields(view.without_series(event))
    fields = {name: value for name, value in whole.items() if name not in _SECRETS}
    line = {"match": race.info.match, "position": position, **fields}
    if isinstance(event, Created):
        line["commitment"] = commitment(event.seed)
    elif isinstance(event, Moved) and view.sight(race, None, now).boards:
        del line["moves"]
    elif isinstance(event, Finished | Unsealed) and not view.sight(race, None, now).deal:
        line["seed"] = race.info.deal.seed
    return line


class Tail:
    """Gives each event once, and each match's in order. It only reads.

    It keeps every match's head, and the state of those that are unfinished. `warn` is told of
    a match that can't be read, which is passed over, and of an outage, which is waited out.
    """

    def __init__(self, store: Store, clock: Clock, warn: Callable[[str], None]) -> None:
        self._store = store
        self._clock = clock
        self._warn = warn
        self._heads: dict[str, Head] = {}
        self._running: dict[str, Race] = {}
        self._changed: dict[str, None] = {}
        self._passed_over: set[str] = set()
        self._scan_due = True
        self._woken = asyncio.Event()
        self._outage = False

    async def start(self, *, from_start: bool) -> None:
        """Every event that is appended after this returns will be given."""
        self._store.listen(self._notified)
        if not from_start:
            heads = self._heads_of(await MATCH_LOG.codes(self._store))
            self._heads = {code: head async for code, head in heads if head}

    async def lines(self) -> AsyncIterator[list[Line]]:
        """Batches of lines, for ever."""
        loop, poll_at = asyncio.get_running_loop(), 0.0
        while True:
            self._woken.clear()
            failure = None
            try:
                if self._scan_due or loop.time() >= poll_at:
                    poll_at = loop.time() + _POLL_SECONDS
                    await self._compare_heads()
            except StoreError as error:
                failure = error
            for code in list(self._changed):
                del self._changed[code]
                try:
                    while lines := await self._next_lines(code):
                        yield lines
                except (Refusal, CopyMissing, NoArchive) as error:
                    if code not in self._passed_over:
                        self._warn(f"{code} is passed over: {error}")
                    self._passed_over.add(code)
                    self._running.pop(code, None)
                except StoreError as error:
                    self._changed[code], failure = None, error
            if failure and not self._outage:
                self._warn(f"{failure}; trying again")
            self._outage = failure is not None
            # Python 3.11's `wait_for` would lose a Ctrl+C that comes with a notification.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await self._woken.wait()

    def _notified(self, logs: Sequence[str] | None) -> None:
        self._scan_due |= logs is None
        for name in logs or ():
            if name.startswith(MATCH_LOG.prefix):
                self._changed[name.removeprefix(MATCH_LOG.prefix)] = None
        self._woken.set()

    async def _compare_heads(self) -> None:
        """Finds changes whose notification was lost. After a known gap it checks every match."""
        everything, self._scan_due = self._scan_due, False
        try:
            if everything:
                codes = await MATCH_LOG.codes(self._store)
            else:
                leased = await ExpiringIndex(self._store, MATCH_LEASES).values(0, _MOST_RUNNING)
                codes = list({*leased, *self._running})
            async for code, head in self._heads_of(codes):
                if head != self._heads.get(code, EMPTY):
                    self._changed[code] = None
        except StoreError:
            self._scan_due |= everything
            raise

    async def _heads_of(self, codes: Iterable[str]) -> AsyncIterator[tuple[str, Head | None]]:
        async for log, head in each_head(self._store, list(map(MATCH_LOG.name, codes))):
            yield log.removeprefix(MATCH_LOG.prefix), head

    async def _next_lines(self, code: str) -> list[Line]:
        """A page of the match's events that have not been given, if there are any."""
        given, race = self._heads.get(code, EMPTY), self._running.get(code)
        page = await MATCH_LOG.read_page(self._store, code, given)
        if page is None:
            # The log was deleted or rewritten, or a failover lost its tail.
            deleted = await self._store.heads([MATCH_LOG.name(code)]) == [EMPTY]
            self._heads.pop(code, None)
            self._running.pop(code, None)
            return [] if deleted and not race else [{"match": code, "position": 0, "type": "reset"}]
        if not page.entries:
            return []
        if race is None and given != EMPTY:
            stored = await MATCH_LOG.events(self._store, code)
            race = MATCH_LOG.folded(stored[: given.length])
        events = [MATCH_LOG.decode(entry) for entry in page.entries]
        race = MATCH_LOG.folded(events, race)
        assert race is not None
        self._heads[code], self._running[code] = page.head, race
        if race.info.finish and not page.more:
            del self._running[code]
        now, numbered = self._clock(), enumerate(events, given.length + 1)
        return [public_line(race, event, position, now) for position, event in numbered]
