"""Tells processes that share the file of each other's appends.

Each batch adds a row to the `hints` table, which keeps only the latest rows.
"""

import asyncio
from collections.abc import Sequence

from apsw import Connection

from race_server.store.base import StoreError
from race_server.store.common import OnNotification
from race_server.store.sqlite.connection import ThreadedConnection

_POLL = 0.025


def publish(db: Connection, writer: str, logs: Sequence[str]) -> None:
    db.execute("INSERT INTO hints (writer, logs) VALUES (?, ?)", (writer, " ".join(logs)))


class NotificationPoller:
    """Polls the table, and reports the logs that other writers have appended to."""

    def __init__(self, connection: ThreadedConnection, writer: str) -> None:
        self._connection = connection
        self._writer = writer
        self._seen: int | None = None

    async def run(self, notify: OnNotification) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                logs = await self._connection.run(self._news)
            except StoreError:
                self._seen = None
            else:
                if logs != []:
                    loop.call_soon(notify, logs)
            await asyncio.sleep(_POLL)

    def _news(self, db: Connection) -> list[str] | None:
        oldest, newest, logs = db.execute(
            """SELECT
                (SELECT coalesce(min(id), 1) FROM hints),
                (SELECT coalesce(max(id), 0) FROM hints),
                (SELECT group_concat(logs, ' ') FROM hints WHERE id > ? AND writer != ?)""",
            (self._seen, self._writer),
        ).get
        gap = self._seen is None or not oldest - 1 <= self._seen <= newest
        self._seen = newest
        return None if gap else list(set((logs or "").split()))
