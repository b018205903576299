"""Reads and appends to any log as bytes, for code that does not go through an aggregate."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial

from race_server.store import EMPTY, Append, Head, Page, Store, StoreError


async def each_page(
    name: str, read: Callable[[Head], Awaitable[Page | None]]
) -> AsyncIterator[Page]:
    """A log from its start, as `read` gives it. One that does not exist has one empty page."""
    page = Page((), EMPTY, more=True)
    while page.more:
        following = await read(page.head)
        if following is None:
            raise StoreError(f"the log {name} lost its tail while it was read")
        yield (page := following)


async def read_whole(store: Store, name: str) -> Page:
    pages = [page async for page in each_page(name, partial(store.read, name))]
    return Page([entry for page in pages for entry in page.entries], pages[-1].head, more=False)


async def try_append(store: Store, name: str, expected: Head, entries: Sequence[bytes]) -> bool:
    """False if another writer got there first."""
    (outcome,) = await store.append([Append(name, expected, entries)])
    if isinstance(outcome, StoreError):
        raise outcome
    return isinstance(outcome, Head)
