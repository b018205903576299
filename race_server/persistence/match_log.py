"""A match's events as entries of its log. `docs/log-format.md` describes the bytes."""

from collections.abc import AsyncIterator, Iterable
from typing import Any, cast

import msgpack
import msgspec

from engine.game import Move
from engine.game.moves import PLACES
from engine.race import Event, Race, Refusal, fold
from engine.race.events import EVENT_TYPES, Created, Moved
from engine.race.plain import field_types
from race_server.store import EMPTY, Head, Page, Store, StoreError

LOG_FORMAT = 1
MATCH_LOGS = "match:"
# Few enough that folding a page never holds the event loop up for long.
PAGE_ENTRIES = 200

_KINDS: tuple[type, ...] = tuple(EVENT_TYPES.values())
_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}
_SHAPES: dict[type, Any] = {
    kind: tuple[*field_types(kind).values()]  # type: ignore[misc]
    for kind in _KINDS
}
_MOVE_BYTES = {
    Move(source, target): bytes((first, second))
    for first, source in enumerate(PLACES)
    for second, target in enumerate(PLACES)
}
_MOVES = {data: move for move, data in _MOVE_BYTES.items()}
_pack = msgpack.Packer().pack


def log_name(code: str) -> str:
    return MATCH_LOGS + code


def encode(event: Event) -> bytes:
    if type(event) is Moved:
        moves = b"".join([_MOVE_BYTES[move] for move in event.moves])
        return _pack((_NUMBERS[Moved], event.at, event.seat, moves, event.auto))
    kind: type = type(event)
    fields = [getattr(event, name) for name in field_types(kind)]
    return _pack((_NUMBERS[kind], *fields, *([LOG_FORMAT] if kind is Created else [])))


def decode(entry: bytes) -> Event:
    """Raises a `damaged` refusal for an entry that this version can't read."""
    try:
        number, *fields = msgpack.unpackb(entry)
        if number >= len(_KINDS) or (_KINDS[number] is Created and fields.pop() > LOG_FORMAT):
            raise Refusal("damaged", "this match was stored by a newer version of Skippy Race")
        kind = _KINDS[number]
        if kind is Moved:
            at, seat, data, auto = msgspec.convert(fields, tuple[int, int, bytes, bool])
            moves = tuple(_MOVES[data[start : start + 2]] for start in range(0, len(data), 2))
            return Moved(at, seat, moves, auto)
        return cast(Event, kind(*msgspec.convert(fields, _SHAPES[kind])))
    except (ValueError, TypeError, LookupError, OverflowError, msgspec.ValidationError):
        raise damage() from None


def folded(events: Iterable[Event], race: Race | None = None) -> Race | None:
    """`fold`, for stored events: one that does not fit the match is damage."""
    try:
        return fold(events, race)
    except (ValueError, LookupError, AssertionError):
        raise damage() from None


def damage() -> Refusal:
    return Refusal("damaged", "this match's log is damaged and can't be read")


async def read_page(store: Store, code: str, after: Head) -> Page | None:
    """As `Store.read`, but tells a damaged log from a store that is away."""
    try:
        return await store.read(log_name(code), after, PAGE_ENTRIES)
    except StoreError:
        if await store.heads([log_name(code)]) == [None]:
            raise damage() from None
        raise


async def read_pages(store: Store, code: str) -> AsyncIterator[Page]:
    """A match's whole log. A match that does not exist has one empty page."""
    page = Page((), EMPTY, more=True)
    while page.more:
        following = await read_page(store, code, page.head)
        if following is None:
            raise StoreError(f"the log of {code} lost its tail while it was read")
        yield (page := following)


async def load_race(store: Store, code: str) -> tuple[Race | None, Head]:
    race, head = None, EMPTY
    async for page in read_pages(store, code):
        race, head = folded(map(decode, page.entries), race), page.head
    return race, head
