"""Any aggregate's log: how its events become bytes, and how they are folded into a state."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import msgspec

from engine.refusal import Refusal
from engine.schema import Custom, Schema, UnknownData, Upcast
from race_server.store import EMPTY, Head, Page, Store, StoreDamaged
from race_server.store.archive import CopyMissing
from race_server.store.raw_logs import each_page, from_the_start, try_append
from race_server.support.pacing import take_turn

State = TypeVar("State")
Event = TypeVar("Event")

PAGE_ENTRIES = 200
# This many bytes of entries are folded before other work gets a turn. One entry can be very long.
_BYTES_AT_ONCE = 1024
# Seconds until the next try when another writer has appended first.
_CONFLICT_WAIT = 0.005


class NeedsUpgrade(Refusal):
    """Refuses a log that is sound, but holds something that only a newer version can read."""


class EventCodec(Generic[Event]):
    """An entry is a msgpack array: the position of the event's type in `kinds`, then its fields.

    `noun` names the aggregate in refusals. The other arguments are those of `Schema`.
    """

    def __init__(
        self,
        noun: str,
        kinds: Iterable[type[Event]],
        upcasts: Iterable[Upcast] = (),
        *,
        always_written: Mapping[type, int] | None = None,
        custom: Mapping[Any, Custom] | None = None,
    ) -> None:
        self._noun = noun
        self._kinds = tuple(kinds)
        self.numbers = {kind: number for number, kind in enumerate(self._kinds)}
        self._schema = Schema(
            by_name=False, upcasts=upcasts, always_written=always_written, custom=custom
        )

    def encode(self, event: Event) -> bytes:
        return msgspec.msgpack.encode((self.numbers[type(event)], *self.to_fields(event)))

    def decode(self, entry: bytes) -> Event:
        """Raises a `damaged` refusal, which is a `NeedsUpgrade` for a newer version's entry."""
        try:
            number, *fields = msgspec.msgpack.decode(entry, type=list)
            if type(number) is not int or number < 0:
                raise ValueError("the entry does not start with a kind of event")
            if number >= len(self._kinds):
                raise UnknownData("this is no known type of event")
            return self.from_fields(self._kinds[number], fields)
        except UnknownData:
            raise NeedsUpgrade(
                "damaged",
                "too_new",
                "this {noun} was stored by a newer version of Skippy Race: "
                "upgrade this server to open it",
                noun=self._noun,
            ) from None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise _damaged(self._noun) from None

    def to_fields(self, event: Event) -> list[Any]:
        """What follows the type's number in the entry."""
        fields: list[Any] = self._schema.dump(event)
        return fields

    def from_fields(self, kind: type[Event], fields: list[Any]) -> Event:
        event: Event = self._schema.load(kind, fields)
        return event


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
        """Folds stored events. Raises a `damaged` refusal if one does not fit the state."""
        try:
            return self.fold(events, state)
        except (ValueError, LookupError, AssertionError):
            raise self.damage() from None

    def damage(self) -> Refusal:
        return _damaged(self.noun)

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

    async def codes(self, store: Store) -> list[str]:
        return [name.removeprefix(self.prefix) async for name in store.log_names(self.prefix)]

    async def load_each(
        self, store: Store, codes: Iterable[str], damaged: list[str] | None = None
    ) -> AsyncIterator[tuple[State, Head]]:
        """Loads those logs that exist. The codes of unreadable ones are added to `damaged`."""
        for code in codes:
            try:
                state, head = await self.load(store, code)
            except (Refusal, CopyMissing):
                if damaged is not None:
                    damaged.append(code)
            else:
                if state is not None:
                    yield state, head

    async def append(
        self, store: Store, code: str, decide: Callable[[State | None], Sequence[Event]]
    ) -> tuple[State | None, Sequence[Event]]:
        """Stores the events that `decide` makes of the state, for a writer without a `Registry`.

        After a conflict it decides again. It gives the events and the state after them, which the
        store has confirmed even if there are no events.
        """
        state, head = await self.load(store, code)
        while True:
            events = decide(state)
            if await try_append(store, self.name(code), head, list(map(self.encode, events))):
                return self.folded(events, state) if events else state, events
            await asyncio.sleep(_CONFLICT_WAIT)
            if page := await self.read_page(store, code, head):
                state, head = await self.fold_page(page, state), page.head
            else:
                state, head = await self.load(store, code)

    async def fold_page(self, page: Page, state: State | None) -> State | None:
        """The state after a page's entries, with other work done in between."""
        async for event in self.decode_page(page):
            state = self.folded((event,), state)
        return state

    async def decode_page(self, page: Page) -> AsyncIterator[Event]:
        """A page's events, with pauses in which the loop does its other work."""
        size = _BYTES_AT_ONCE
        for entry in page.entries:
            if (size := size + len(entry)) > _BYTES_AT_ONCE:
                size = len(entry)
                await take_turn()
            yield self.decode(entry)


def _damaged(noun: str) -> Refusal:
    return Refusal(
        "damaged", "log_damaged", "this {noun}'s log is damaged and can't be read", noun=noun
    )
