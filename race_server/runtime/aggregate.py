"""One match on one node. Nothing leaves a room until the store has it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from engine.race import Event, Race, RaceLimits, Refusal, advance, catch_up
from engine.race.commands import Command
from race_server.persistence import match_log
from race_server.store import EMPTY, Append, Conflict, Head, Page, Store, StoreError
from race_server.support.clock import Clock
from race_server.support.tasks import Tasks

# Called with the match just after the request, and the refusal if there was one.
Answer = Callable[[Race | None, Refusal | None], None]

# Seconds until the next try when it is another node's turn to append.
_TURN_WAIT = 0.002
# Milliseconds for which deadlines leave a failing store alone.
_REST = 500
# Requests decided in one go, so that a flood of them never holds the event loop for long.
BATCH = 500


class Observer(Protocol):
    def happened(self, events: Sequence[Event]) -> None:
        """The store has these events, and the room's race now includes them."""

    def rewritten(self) -> None:
        """The log has lost its tail, and the room's race is folded anew."""


class Surroundings(NamedTuple):
    store: Store
    clock: Clock
    limits: RaceLimits
    tasks: Tasks
    wants_commit: Callable[["Room"], None]
    table_changed: Callable[["Room"], None]
    store_failed: Callable[[StoreError], None]


class Draft(NamedTuple):
    """What was decided ahead of the store, with an outcome for each request that it covers."""

    append: Append
    race: Race | None
    events: list[Event]
    outcomes: list[tuple[Race | None, Refusal | None]]


def unavailable() -> Refusal:
    return Refusal("unavailable", "the server can't reach its store: trying again is safe")


class Room:
    """`race` is the fold of the stored log, and None while loading or if there is no such match.

    A room does one thing at a time: it reads the log, or waits for its draft to be committed.
    """

    def __init__(self, code: str, around: Surroundings) -> None:
        self.code = code
        self.log = match_log.log_name(code)
        self.race: Race | None = None
        self.head = EMPTY
        self.observer: Observer | None = None
        # The player of each session on this node that counts as connected.
        self.present: dict[str, str] = {}
        self.used_at = 0
        self.waiting_since = 0.0
        self.failing = False
        self.damage: Refusal | None = None
        self._around = around
        self._pending: list[tuple[Sequence[Command], Answer]] = []
        self._busy = False
        self._behind = True
        self._hinted = False
        self._rest_until = 0

    @property
    def idle(self) -> bool:
        return not (self._busy or self._pending)

    @property
    def backlog(self) -> int:
        return len(self._pending)

    def submit(self, commands: Sequence[Command], answer: Answer) -> None:
        """Apply commands, all or none. With none, only make sure that `race` is current."""
        if not self._pending:
            self.waiting_since = time.perf_counter()
        self._pending.append((commands, answer))
        self.proceed()

    async def ask(self, *commands: Command) -> Race:
        """`submit`, giving the match as it is by then. Raises the `Refusal`."""
        answered: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self.submit(commands, lambda _, no: None if answered.done() else answered.set_result(no))
        if refusal := await answered:
            raise refusal
        if self.race is None:
            raise self._missing()
        return self.race

    def hint(self) -> None:
        """Another node may have appended."""
        self._hinted = True
        self.proceed()

    def proceed(self) -> None:
        """Take up whatever is next, be it requests, a deadline or news from another node."""
        if self._busy:
            return
        if self.damage:
            self.refuse_all(self.damage)
            return
        wanted = bool(self._pending) or self._is_due()
        if wanted and not self._behind:
            self._busy = True
            self._around.wants_commit(self)
        elif wanted or self._hinted:
            self._busy = True
            self._around.tasks.start(self._read())

    def draft(self, now: int) -> Draft:
        """Decide what is pending. Even a refusal waits for the store to confirm the head."""
        self._hinted = False
        race = self.race
        events: list[Event] = []
        outcomes: list[tuple[Race | None, Refusal | None]] = []
        if race is None:
            outcomes = [(None, self._missing()) for _ in self._pending]
        else:
            race, events = catch_up(race, now)
            for commands, _ in self._pending[:BATCH]:
                try:
                    race, caused = self._decide(race, commands, now)
                except Refusal as refusal:
                    outcomes.append((race, refusal))
                else:
                    events += caused
                    outcomes.append((race, None))
        entries = [match_log.encode(event) for event in events]
        return Draft(Append(self.log, self.head, entries), race, events, outcomes)

    def conclude(self, draft: Draft, outcome: Head | Conflict | StoreError) -> None:
        """Take the store's answer to a draft. Unless it was stored, the draft is dropped."""
        if isinstance(outcome, Head):
            self._stored(draft, outcome)
        elif isinstance(outcome, StoreError):
            self._failed(outcome)
        elif outcome.missed is None:
            self._behind = True
        elif outcome.missed.entries:
            self._follow(outcome.missed)
        else:
            asyncio.get_running_loop().call_later(_TURN_WAIT, self._release)
            return
        self._release()

    def abandon(self) -> None:
        """After a bug: keep the requests that met it from coming round again."""
        self.refuse_all(unavailable())
        self._rest_until = self._around.clock() + _REST
        self._release()

    def refuse_all(self, refusal: Refusal) -> None:
        pending, self._pending = self._pending, []
        for _, answer in pending:
            answer(None, refusal)

    def _decide(
        self, race: Race, commands: Sequence[Command], now: int
    ) -> tuple[Race, list[Event]]:
        events: list[Event] = []
        for command in commands:
            race, caused = advance(race, command, now, self._around.limits)
            events += caused
        return race, events

    def _stored(self, draft: Draft, head: Head) -> None:
        answered = self._pending[: len(draft.outcomes)]
        del self._pending[: len(answered)]
        self.failing = False
        self.waiting_since = time.perf_counter()
        before, self.race, self.head = self.race, draft.race, head
        for (_, answer), outcome in zip(answered, draft.outcomes, strict=True):
            answer(*outcome)
        self._publish(before, draft.events)

    def _failed(self, error: StoreError) -> None:
        """Try once more from the log, which tells whether the write got through after all."""
        self._around.store_failed(error)
        if self.failing:
            self.refuse_all(unavailable())
        self.failing = self._behind = True
        self._hinted = False
        self._rest_until = self._around.clock() + _REST

    def _follow(self, page: Page) -> None:
        try:
            events = [match_log.decode(entry) for entry in page.entries]
            before, self.race = self.race, match_log.folded(events, self.race)
        except Refusal as damage:
            self.damage = damage
            return
        self.head, self._behind = page.head, page.more
        self._hinted |= page.more
        self._publish(before, events)

    async def _read(self) -> None:
        self._hinted = False
        store = self._around.store
        try:
            page = await match_log.read_page(store, self.code, self.head) if self.race else None
            if page:
                self._follow(page)
            else:
                self._replace(*await match_log.load_race(store, self.code))
        except StoreError as error:
            self._failed(error)
        except Refusal as damage:
            self.damage = damage
        finally:
            self._release()

    def _replace(self, race: Race | None, head: Head) -> None:
        self.race, self.head, self._behind = race, head, False
        if self.observer:
            self.observer.rewritten()
        self._around.table_changed(self)

    def _publish(self, before: Race | None, events: Sequence[Event]) -> None:
        if events and self.race:
            if self.observer:
                self.observer.happened(events)
            if before is None or before.table is not self.race.table:
                self._around.table_changed(self)

    def _release(self) -> None:
        self._busy = False
        self.proceed()

    def _is_due(self) -> bool:
        if self.race is None or self.race.due is None:
            return False
        return self._around.clock() >= max(self.race.due, self._rest_until)

    def _missing(self) -> Refusal:
        return Refusal("not_found", f"there is no match {self.code} on this server")
