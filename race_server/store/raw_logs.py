"""Reads and appends to any log as bytes, for code that does not go through an aggregate."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from race_server.store import EMPTY, Append, Head, Page, Store, StoreError

Answer = TypeVar("Answer")

# Rewrites of one log are over a second apart, so only a log that takes longer needs a third try.
_MOST_TRIES = 20
_HEADS_AT_ONCE = 200


class LogChanged(StoreError):
    """A log was rewritten, deleted or cut short by a failover between two pages."""


async def from_the_start(read: Callable[[], Awaitable[Answer]]) -> Answer:
    """Runs `read`, which goes through `each_page` of a log, again if the log changes under it."""
    for _ in range(_MOST_TRIES - 1):
        with suppress(LogChanged):
            return await read()
    return await read()


async def each_page(
    name: str, read: Callable[[Head], Awaitable[Page | None]]
) -> AsyncIterator[Page]:
    """A log from its start, as `read` gives it. One that does not exist has one empty page."""
    page = Page((), EMPTY, more=True)
    while page.more:
        following = await read(page.head)
        if following is None:
            raise LogChanged(f"the log {name} keeps being rewritten while it is read: try again")
        yield (page := following)


async def read_whole(store: Store, name: str) -> Page:
    async def read() -> list[Page]:
        return [page async for page in each_page(name, partial(store.read, name))]

    pages = await from_the_start(read)
    return Page([entry for page in pages for entry in page.entries], pages[-1].head, more=False)


async def each_head(store: Store, logs: Sequence[str]) -> AsyncIterator[tuple[str, Head | None]]:
    """Each log with its head, as `Store.heads` gives it, for any number of logs."""
    for start in range(0, len(logs), _HEADS_AT_ONCE):
        some = logs[start : start + _HEADS_AT_ONCE]
        for each in zip(some, await store.heads(some), strict=True):
            yield each


async def try_append(store: Store, name: str, expected: Head, entries: Sequence[bytes]) -> bool:
    """False if another writer got there first."""
    (outcome,) = await store.append([Append(name, expected, entries)])
    if isinstance(outcome, StoreError):
        raise outcome
    return isinstance(outcome, Head)
