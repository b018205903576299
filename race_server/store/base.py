"""What the server needs from a store: append-only logs, and ordered indexes beside them."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """The store did not do what was asked. A write that raised this may still have committed.

    The message is one line, fit for an operator, and never holds a password.
    """


class StoreReadOnly(StoreError):
    """The store refused a write without running it, and can still be read."""


class StoreFull(StoreReadOnly):
    """The store has no room for a write. Deleting still works."""


class StoreDamaged(StoreError):
    """The data that was asked for is damaged, so trying again won't help. Other data may be sound.

    A write that raised this changed nothing.
    """


class StoreUnsafe(StoreError):
    """The store can't be shown to keep a write, so it is not used. The message has the fix."""


class StoreUnconfirmed(StoreError):
    """A write was made, but too few replicas have it, so a failover may take it back."""


class StoreNotPurged(StoreError):
    """Deleted data is still in the store's files, and only the operator can clear it out."""


class Head(NamedTuple):
    """Where a log ends.

    After a failover a log can lose its tail and grow back to the same length, so the last entry's
    random mark is part of the head.
    """

    length: int
    mark: int


EMPTY = Head(0, 0)
VERSION_BYTES = 6
# The index of work on the whole store that some node has yet to do, under its name in format 2. A
# store that has had to empty its indexes puts the row `REBUILD` there.
PENDING_JOBS, REBUILD = "upgrades", "rebuild"


class LogTrimmed(StoreError):
    """The entries that were asked for have left the store: all of `log` up to `head` has."""

    def __init__(self, log: str, head: Head) -> None:
        super().__init__(f"the log {log} is in the archive")
        self.head = head


class Append(NamedTuple):
    """A request to add entries to `log` if it still ends at `expected`.

    With no entries, it only checks the head, which works on a full store too.
    """

    log: str
    expected: Head
    entries: Sequence[bytes]


class Page(NamedTuple):
    """Consecutive entries, and the head of the log up to the last of them."""

    entries: Sequence[bytes]
    head: Head
    more: bool


class Conflict(NamedTuple):
    """The outcome of an append that lost to another writer: catch up, and decide again.

    Nothing was appended. `missed` holds what follows the expected head, so that a retry costs one
    round trip. It is empty when the log is unchanged but another writer is ahead in its queue, and
    None when the log no longer holds that head, be it lost or trimmed.
    """

    missed: Page | None


class Change(NamedTuple):
    """For `rewrite`: the entry at `position`, counting from 1, which `was` one thing."""

    position: int
    was: bytes
    becomes: bytes


class Row(NamedTuple):
    """An index entry. Rows are ordered by score, then by member; scores are exact up to 2**53."""

    member: str
    score: float
    value: bytes = b""


class ChosenLogs(Protocol):
    """The logs that a listener wants to hear of. A `set` would do."""

    def add(self, log: str, /) -> None: ...

    def discard(self, log: str, /) -> None: ...


class Store(Protocol):
    """Durable storage that all of a server's processes share, on Redis or SQLite.

    Every method raises `StoreError` rather than wait long for a store that does not answer.
    Names of logs and indexes are made by the server from ASCII letters, digits and `:_-`.
    """

    @property
    def description(self) -> str:
        """Which store this is, for the start-up line, without credentials."""

    async def warnings(self) -> list[str]:
        """Settings of the store that slow the server down, a line each."""

    async def check(self) -> None:
        """Raise unless the store can be written to now."""

    async def ping(self) -> None:
        """Raise unless every part of the store answers, even if it takes no writes."""

    async def time(self) -> int | None:
        """Milliseconds since the epoch by the store's own clock, if it has one and will tell."""

    async def close(self) -> None: ...

    async def append(self, appends: Sequence[Append]) -> list[Head | Conflict | StoreError]:
        """Make each append durable, whole or not at all, and give its new head.

        A log appears once at most. One append's failure leaves the others alone. Writers that
        conflict on a log are queued, so that none starves.
        """

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        """The entries that follow `after`, or None if the log no longer holds that head.

        A log that does not exist is an empty one. Raises `LogTrimmed` for entries that `trim` took,
        and `StoreDamaged` for a damaged log.
        """

    async def marks(self, log: str, first: int, last: int) -> list[int]:
        """The marks of the stored entries at these positions and between, counting from 1."""

    async def trim(self, log: str, head: Head) -> bool:
        """Drop all entries, if the log still ends at `head`. This works on a full store too.

        The log keeps its name and its head, and appends go on from there as if nothing had left.
        """

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], *, keep_marks: bool = False
    ) -> bool:
        """Change entries up to `head`, all or none. Those appended since stay, as do later appends.

        False if the log no longer holds that head, or an entry is not what it was. A trimmed log
        comes back whole, so each trimmed entry needs a change. All entries get a new mark, and so
        whoever holds a head starts anew; `keep_marks` is for a log whose cursors must stay valid.
        """

    async def purge(self) -> None:
        """Clear what has been deleted or rewritten out of the store's files.

        Raises `StoreNotPurged` if the store refuses.
        """

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        """Where each log ends; None for one that is damaged."""

    async def delete_log(self, log: str) -> None: ...

    def log_names(self, prefix: str = "", *, trimmed: bool = True) -> AsyncIterator[str]:
        """Every log whose name starts with `prefix`, once. A scan: never for serving requests.

        Damaged logs are among them, except those of which no trace is left.
        Without `trimmed`, it leaves out those that have no entry in the store.
        """

    def listen(self, notify: Callable[[Sequence[str] | None], None]) -> None:
        """Call `notify` with the names of the logs that other processes append to.

        It also hears of logs that any process rewrites or deletes. Notifications can be lost. After
        any gap, and once at the start, `notify` gets None: any log may have changed.
        """

    def listen_to_chosen(self, notify: Callable[[Sequence[str] | None], None]) -> ChosenLogs:
        """As `listen`, for the logs that are added to what this gives. Others may be named too.

        A log is also named if it may have changed unheard, as while listening to it began.
        """

    async def put(
        self,
        index: str,
        rows: Sequence[Row],
        *,
        versioned: bool = False,
        even_if_full: bool = False,
    ) -> None:
        """Add or replace rows, all or none.

        A `versioned` row's value starts with a big-endian number of `VERSION_BYTES`, and it does
        not replace a row with a higher one. So a writer that comes late undoes nothing.
        `even_if_full` lets the few rows that reading depends on pass a Redis's memory limit.
        """

    async def put_each(self, rows: Mapping[str, Sequence[Row]], *, versioned: bool = False) -> None:
        """`put` for several indexes at once. If it raises, any may have been written.

        No reader sees the last index change before the others have.
        """

    async def claim(
        self, index: str, rows: Sequence[Row], *, up_to: float, holder: bytes | None = None
    ) -> list[str]:
        """Write each row whose member is free, in one atomic step, and give those members.

        A member is free if it has no row, if its row's score is at most `up_to`, or if its row's
        value is `holder`. So of several nodes that claim one member, exactly one gets it.
        """

    async def remove(self, index: str, members: Sequence[str]) -> None: ...

    async def get(self, index: str, members: Sequence[str]) -> list[Row | None]: ...

    async def get_each(self, members: Mapping[str, Sequence[str]]) -> list[list[Row | None]]:
        """`get` for several indexes in one round trip, each as of a moment of its own."""

    async def rows(
        self,
        index: str,
        *,
        offset: int = 0,
        limit: int = 100,
        descending: bool = False,
        up_to: float | None = None,
    ) -> list[Row]:
        """A page of rows in order, leaving out those with a score above `up_to`."""

    async def rank(self, index: str, member: str) -> int | None:
        """How many rows come before this member in ascending order."""

    async def count(self, index: str) -> int: ...

    async def delete_index(self, index: str) -> None: ...

    def index_names(self, prefix: str = "") -> AsyncIterator[str]:
        """Every index whose name starts with `prefix`, once. A scan, like `log_names`."""
