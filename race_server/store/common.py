"""Constants and helpers that the Redis and SQLite stores share."""

import random
import secrets
from collections.abc import Callable, Sequence

from race_server.store.base import Append, Conflict, Head, StoreDamaged, StoreError

FORMAT = 1
TIMEOUT = 2.0  # seconds until a call gives up on a store that does not answer
TURN_MS = 100  # how long a log is kept for the writer whose turn it is
MISSED_LIMIT = 500  # entries that a conflict brings along
# Signs the notification of a rewrite or a deletion, which the process that did it needs too.
NO_WRITER = "-"

Outcome = Head | Conflict | StoreError
OnNotification = Callable[[Sequence[str] | None], None]

# Marks need not be secret, so they are spared a system call. Seeding `random` leaves this alone.
_marks = random.Random()


def new_mark() -> int:
    """A random number that tells two histories of a log apart. One serves a whole batch."""
    return _marks.getrandbits(31) or 1


def new_writer_id() -> str:
    return secrets.token_hex(6)


def heads_after(appends: Sequence[Append], mark: int) -> list[Outcome]:
    """The outcomes of a batch if all of it succeeds."""
    return [
        Head(expected[0] + len(entries), mark) if entries else expected
        for _, expected, entries in appends
    ]


def damaged(log: str) -> StoreDamaged:
    return StoreDamaged(f"the log {log} is damaged: something other than Skippy Race changed it")


def require_known_format(found: int, where: str) -> None:
    if found > FORMAT:
        raise StoreError(
            f"{where} holds data in format {found}, and this version reads only up to {FORMAT}: "
            "upgrade Skippy Race"
        )
