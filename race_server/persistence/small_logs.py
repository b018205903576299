"""Reading and writing a log that no room looks after."""

from collections.abc import Sequence

from race_server.store import EMPTY, Append, Head, Page, Store, StoreError


async def read_whole(store: Store, name: str) -> Page:
    entries: list[bytes] = []
    page: Page | None = Page((), EMPTY, more=True)
    while page and page.more:
        page = await store.read(name, page.head)
        entries += page.entries if page else ()
    if page is None:
        raise StoreError(f"the log {name} lost its tail while it was read")
    return Page(entries, page.head, more=False)


async def try_append(store: Store, name: str, expected: Head, entries: Sequence[bytes]) -> bool:
    """False if another writer got there first."""
    (outcome,) = await store.append([Append(name, expected, entries)])
    if isinstance(outcome, StoreError):
        raise outcome
    return isinstance(outcome, Head)
