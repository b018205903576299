"""One aggregate, such as a match, as this node holds it: its state and its waiting commands."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from engine.refusal import Refusal
from race_server.runtime.aggregate_type import (
    AggregateType,
    Command,
    Draft,
    Event,
    State,
    make_draft,
)
from race_server.runtime.event_log import NeedsUpgrade
from race_server.store import EMPTY, Append, Conflict, Head, Page, Store, StoreError
from race_server.store.archive import ArchiveError, NoArchive
from race_server.store.base import StoreDamaged, StoreFull
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.deadlines import Deadlines
from race_server.support.tasks import Tasks

Observed = TypeVar("Observed", contravariant=True)

# Seconds until the next try when it is another node's turn to append.
_TURN_WAIT = 0.002
# Milliseconds after a failure before a deadline is tried again.
_RETRY_PAUSE = 500
# Requests decided in one go, so that a flood of them never holds the event loop for long.
BATCH = 500
_COMMANDS = itemgetter(0)


class Observer(Protocol[Observed]):
    """The aggregate's `Topic`, which describes these methods."""

    def happened(self, events: Sequence[Observed]) -> None: ...

    def rewritten(self) -> None: ...


class AggregateServices(NamedTuple):
    """What the runtime lends to each aggregate."""

    store: Store
    clock: Clock
    tasks: Tasks
    deadlines: Deadlines
    add_to_tick: Callable[["AnyAggregate"], None]
    hurry_tick: Callable[[], None]
    # Called with the state before a notable change, or with None after a load.
    changed: Callable[["AnyAggregate", Any], None]
    store_failed: Callable[[StoreError], None]


def unavailable() -> Refusal:
    return Refusal(
        "unavailable", "store_unreachable", "the server can't reach its store: trying again is safe"
    )


def refusal_for(error: StoreError) -> Refusal:
    """What a player is told of a failure of the store or of its archive."""
    if isinstance(error, NoArchive):
        # As with a newer version's log: it is sound, and asking this node again won't help.
        return NeedsUpgrade("damaged", "no_archive", "{detail}", detail=error.explanation)
    if isinstance(error, ArchiveError):
        return Refusal("unavailable", "archive_failed", "{detail}", detail=error.explanation)
    if isinstance(error, StoreDamaged):
        return Refusal("damaged", "data_damaged", "the server's data for this is damaged")
    if isinstance(error, StoreFull):
        return Refusal(
            "unavailable", "store_full", "the server's store is full: trying again is safe"
        )
    return unavailable()


def _resolve(future: asyncio.Future[Any], state: object, refusal: Refusal | None) -> None:
    if not future.done():
        future.set_result(refusal or state)


class Aggregate(Generic[State, Command, Event]):
    """Queues commands for the `Committer`, and answers each once the store has its events.

    `state` is the fold of the stored log: None while loading, or if there is no such log. An
    aggregate does one thing at a time: it reads the log, or waits for its draft to be committed.
    """

    def __init__(
        self, kind: AggregateType[State, Command, Event], code: str, services: AggregateServices
    ) -> None:
        self.kind = kind
        self.code = code
        self.log = kind.log.name(code)
        self.state: State | None = None
        self.head = self._confirmed_head = EMPTY
        self.observer: Observer[Event] | None = None
        # The player of each session on this node that counts as connected.
        self.present: dict[str, str] = {}
        # When a request last used it, by the node's clock. `LeaseKeeper` drops it some time after.
        self.used_at = 0
        # When its oldest pending request came, by `perf_counter`.
        self.waiting_since = 0.0
        # Whether its last call to the store failed.
        self.failing = False
        # Whether more was due than its last draft had time for.
        self.overdue = False
        # What every request gets, once the log has proved unreadable.
        self.damage: Refusal | None = None
        self._services = services
        self._pending: list[
            tuple[Sequence[Command], Callable[[State | None, Refusal | None], None]]
        ] = []
        self._busy = self._closed = False
        # Whether it must read the log before it decides again.
        self._behind = True
        # Whether another node may have appended, so that it should read the log when next free.
        self._notified = False
        self._retry_at = 0
        # How many of the first pending requests only read, and are tried again without the writes.
        self._reads_to_retry = 0
        # Whether its last draft had events. A deadline's events come without any request.
        self._drafted_events = False

    @property
    def idle(self) -> bool:
        return not (self._busy or self._pending)

    @property
    def pending_requests(self) -> int:
        return len(self._pending)

    @property
    def due(self) -> int | None:
        return None if self.state is None else self.kind.due(self.state)

    def submit(
        self,
        commands: Sequence[Command],
        answer: Callable[[State | None, Refusal | None], None] = lambda state, refusal: None,
    ) -> None:
        """Apply commands, all or none. With none, only make sure that `state` is current.

        `answer` gets the state just after them, and the refusal if there was one. On a busy node
        they wait for the next tick.
        """
        if not self._pending:
            self.waiting_since = time.perf_counter()
        self._pending.append((commands, answer))
        self.proceed()

    def answer_to(self, commands: Sequence[Command]) -> asyncio.Future[State | Refusal]:
        """`submit`, with a future for the state just after the commands or for their refusal."""
        future: asyncio.Future[State | Refusal] = asyncio.get_running_loop().create_future()
        self.submit(commands, partial(_resolve, future))
        return future

    async def ask(self, *commands: Command) -> State:
        """`submit` and wait, giving the state as it is by then. Raises the `Refusal`.

        It hurries the tick, since one request often asks several times in a row.
        """
        future = self.answer_to(commands)
        self._services.hurry_tick()
        if isinstance(answer := await future, Refusal):
            try:
                raise answer.with_traceback(None)
            finally:
                # The traceback holds this frame, so these would close a reference cycle.
                del answer, future
        if self.state is None:
            raise self._missing()
        return self.state

    @property
    def is_confirmed(self) -> bool:
        """Whether an append has succeeded at this head. A failover may undo what was only read."""
        return self.state is not None and self.head == self._confirmed_head and not self.damage

    async def confirmed(self) -> State:
        """A state that is safe to build another log on, from memory if it can be."""
        while self.state is None or not self.is_confirmed:
            await self.ask()
        return self.state

    def begin(self, state: State, head: Head) -> bool:
        """Takes the state of a log that this node has just created, unless it is being loaded."""
        if self.state is not None or self.damage or not self.idle:
            return False
        self._confirmed_head = head
        self._replace(state, head)
        self.proceed()
        return True

    def notify(self) -> None:
        """Another node may have appended to the log."""
        self._notified = True
        self.proceed()

    def proceed(self) -> None:
        """Take up whatever is next, be it commands, a deadline or another node's events."""
        if self._busy:
            return
        if self.damage:
            self._refuse_all(self.damage)
            return
        due = None if self._pending else self._next_deadline()
        has_work = bool(self._pending) or (due is not None and due <= self._services.clock())
        if has_work and not self._behind:
            self._busy = True
            self._services.add_to_tick(self)
        elif has_work or self._notified:
            self._busy = True
            self._services.tasks.start(self._load())
        elif due is not None:
            self._services.deadlines.set(due, self.proceed)

    def close(self) -> None:
        """The node holds it no longer, so its deadlines are left to whoever loads it next."""
        self._closed = True
        self._services.deadlines.cancel(self.proceed)

    def decide(self, now: int, until: float) -> tuple[Draft[State, Event], Append]:
        """Decide what is due and what is pending. Gives the draft, and the append that stores it.

        Even a draft without events is appended: a refusal might rest on a stale state.
        """
        self._notified = False
        if self.state is None:
            draft = Draft[State, Event](None, [], [(None, self._missing()) for _ in self._pending])
        elif self._reads_to_retry:
            # Deadlines are writes too, so they wait for a later draft.
            draft = Draft(self.state, [], [(self.state, None)] * self._reads_to_retry)
        else:
            requests = map(_COMMANDS, self._pending[:BATCH])
            draft = make_draft(self.kind, self.state, requests, now, until)
        self.overdue, self._drafted_events = not draft.caught_up, bool(draft.events)
        return draft, Append(self.log, self.head, list(map(self.kind.log.encode, draft.events)))

    def publish(self, draft: Draft[State, Event], head: Head) -> None:
        """The store has the draft: make it the state, answer its requests, and tell the rest."""
        answered = self._pending[: len(draft.outcomes)]
        del self._pending[: len(answered)]
        if draft.commands_done:
            commands, answer = self._pending[0]
            self._pending[0] = commands[draft.commands_done :], answer
        self.failing, self._reads_to_retry = False, 0
        self.waiting_since = time.perf_counter()
        before, self.state, self.head = self.state, draft.state, head
        self._confirmed_head = head
        for (_, answer), outcome in zip(answered, draft.outcomes, strict=True):
            answer(*outcome)
        self._announce(before, draft.events)
        self._become_free()

    def retry(self, outcome: Conflict | StoreError) -> None:
        """The draft was not stored, or may not be: drop it, catch up, and decide again."""
        if isinstance(outcome, StoreError):
            self._failed(outcome, retry_reads=not self._reads_to_retry)
        elif outcome.missed is None:  # the log has lost this head, so it is read anew
            self._behind = True
        elif outcome.missed.entries:
            self._apply_missed(outcome.missed)
        else:  # the log is unchanged, but another node is first in its queue of writers
            asyncio.get_running_loop().call_later(_TURN_WAIT, self._become_free_and_hurry)
            return
        self._become_free_and_hurry()

    def abandon(self) -> None:
        """After a bug: keep the requests that met it from coming round again."""
        self._refuse_all(unavailable())
        self._retry_at = self._services.clock() + _RETRY_PAUSE
        self._become_free()

    def _refuse_all(self, refusal: Refusal, retry_reads: bool = False) -> None:
        """A full store refuses only writes, so the reads of that batch can be tried again."""
        refused, self._pending = self._pending, []
        if retry_reads and (self._drafted_events or any(map(_COMMANDS, refused))):
            self._pending = [each for each in refused if not each[0]]
            refused = [each for each in refused if each[0]]
        self._reads_to_retry = min(len(self._pending), BATCH)
        for _, answer in refused:
            answer(None, refusal)

    def _failed(self, error: StoreError, retry_reads: bool = False) -> None:
        """Try once more from the log, which tells whether the write got through after all."""
        self._services.store_failed(error)
        if self.failing or isinstance(error, ArchiveError):
            self._refuse_all(refusal_for(error), retry_reads)
        self.failing = self._behind = True
        self._notified = False
        self._retry_at = self._services.clock() + _RETRY_PAUSE

    def _apply_missed(self, page: Page) -> None:
        """Apply the events that other nodes have appended."""
        log = self.kind.log
        try:
            events = list(map(log.decode, page.entries))
            before, self.state = self.state, log.folded(events, self.state)
        except Refusal as damage:
            self._damaged(damage)
            return
        self.head, self._behind = page.head, page.more
        self._notified |= page.more
        self._announce(before, events)

    async def _load(self) -> None:
        """Read on from the head, or from the start if the log no longer holds that head."""
        self._notified = False
        log, store = self.kind.log, self._services.store
        try:
            page = None if self.state is None else await log.read_page(store, self.code, self.head)
            if page:
                self._apply_missed(page)
            else:
                self._replace(*await log.load(store, self.code))
        except StoreError as error:
            self._failed(error)
        except Refusal as damage:
            self._damaged(damage)
        finally:
            self._become_free_and_hurry()

    def _replace(self, state: State | None, head: Head) -> None:
        self.state, self.head, self._behind = state, head, False
        if self.observer:
            self.observer.rewritten()
        self._services.changed(self, None)

    def _damaged(self, damage: Refusal) -> None:
        """From now on every request gets this refusal. Clients are told to resync, and get it."""
        self.damage = damage
        logger.warning("a log can't be read", log=self.log, reason=damage.message)
        if self.observer:
            self.observer.rewritten()

    def _announce(self, before: State | None, events: Sequence[Event]) -> None:
        if events and self.state is not None:
            if self.observer:
                self.observer.happened(events)
            if before is None or self.kind.is_notable(before, self.state, events):
                self._services.changed(self, before)

    def _become_free(self) -> None:
        self._busy = False
        self.proceed()

    def _become_free_and_hurry(self) -> None:
        """Requests that have waited for a conflict or a read don't wait for a whole tick too."""
        self._become_free()
        if self._pending:
            self._services.hurry_tick()

    def _next_deadline(self) -> int | None:
        due = self.due
        return None if due is None or self._closed else max(due, self._retry_at)

    def _missing(self) -> Refusal:
        return self.kind.missing(self.code)


AnyAggregate = Aggregate[Any, Any, Any]
