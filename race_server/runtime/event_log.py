"""Reads the event logs of any kind of aggregate, and folds them into its state."""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from engine.refusal import Refusal
from race_server.store import EMPTY, Head, Page, Store, StoreDamaged
from race_server.store.small_logs import each_page, from_the_start
from race_server.support.pacing import take_turn

State = TypeVar("State")
Event = TypeVar("Event")

PAGE_ENTRIES = 200
# Folded in one go. An entry can be as long as a ghost's whole game.
_BYTES_AT_ONCE = 1024


@dataclass(frozen=True)
class EventLog(Generic[State, Event]):
    """How one kind of aggregate is stored. Each has a code, and the log `noun:CODE`.

    `decode` raises a `damaged` refusal for an entry that this version can't read. `fold` applies
    events to a state, or to None at the start of a log.
    """

    noun: str
    encode: Callable[[Event], bytes]
    decode: Callable[[bytes], Event]
    fold: Callable[[Iterable[Event], State | None], State | None]

    @property
    def prefix(self) -> str:
        return f"{self.noun}:"

    def name(self, code: str) -> str:
        return self.prefix + code

    def folded(self, events: Iterable[Event], state: State | None = None) -> State | None:
        """`fold`, for stored events: one that does not fit the state is damage."""
        try:
            return self.fold(events, state)
        except (ValueError, LookupError, AssertionError):
            raise self.damage() from None

    def damage(self) -> Refusal:
        return Refusal(
            "damaged",
            "log_damaged",
            "this {noun}'s log is damaged and can't be read",
            noun=self.noun,
        )

    async def read_page(self, store: Store, code: str, after: Head) -> Page | None:
        """As `Store.read`, but raises a `damaged` refusal for a damaged log."""
        try:
            return await store.read(self.name(code), after, PAGE_ENTRIES)
        except StoreDamaged:
            raise self.damage() from None

    def read_pages(self, store: Store, code: str) -> AsyncIterator[Page]:
        return each_page(self.name(code), partial(self.read_page, store, code))

    async def events(self, store: Store, code: str) -> list[Event]:
        """All of a log's events: none if there is no such log."""

        async def read() -> list[Event]:
            pages = self.read_pages(store, code)
            return [self.decode(entry) async for page in pages for entry in page.entries]

        return await from_the_start(read)

    async def load(self, store: Store, code: str) -> tuple[State | None, Head]:
        """The state after the whole log, or None if there is no such log, and where it ends."""

        async def fold() -> tuple[State | None, Head]:
            state, head = None, EMPTY
            async for page in self.read_pages(store, code):
                state, head = await self.fold_page(page, state), page.head
            return state, head

        return await from_the_start(fold)

    async def fold_page(self, page: Page, state: State | None) -> State | None:
        """The state after a page's entries, with other work done in between."""
        async for event in self.decode_page(page):
            state = self.folded((event,), state)
        return state

    async def decode_page(self, page: Page) -> AsyncIterator[Event]:
        """A page's events. Whoever takes them takes turns with the loop's other work."""
        size = _BYTES_AT_ONCE
        for entry in page.entries:
            if (size := size + len(entry)) > _BYTES_AT_ONCE:
                size = len(entry)
                await take_turn()
            yield self.decode(entry)
