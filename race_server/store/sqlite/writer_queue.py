"""Fairness between processes that append to one log, so that a slow one does not always lose.

A writer whose append conflicts joins the log's queue, a row of the `turns` table. Only the first in
the queue may append, and it loses its place after `TURN_MS`.
"""

import time

from apsw import Connection

from race_server.store.common import TURN_MS


class WriterQueues:
    """Decides, within one transaction, whether this writer may append to a log or must queue."""

    def __init__(self, db: Connection, writer: str) -> None:
        self._db = db
        self._writer = writer
        self._now = time.time()
        self._queues: dict[str, list[str]] = {}
        for log, writers, since in list(db.execute("SELECT log, writers, since FROM turns")):
            if abs(self._now - since) * 1000 < TURN_MS:
                self._queues[log] = writers.split()
            else:
                self._restart(log, [])

    def take(self, log: str) -> bool:
        """Use up our turn, or give False if it is another writer's."""
        queue = self._queues.get(log)
        if not queue:
            return True
        if queue[0] != self._writer:
            return False
        self._restart(log, queue[1:])
        return True

    def wait(self, log: str) -> None:
        """Join the end of the log's queue, unless we are in it already."""
        queue = self._queues.get(log)
        if not queue:
            self._restart(log, [self._writer])
        elif self._writer not in queue:
            writers = " ".join([*queue, self._writer])
            self._db.execute("UPDATE turns SET writers = ? WHERE log = ?", (writers, log))

    def _restart(self, log: str, queue: list[str]) -> None:
        """Begin the turn of the first writer in `queue`."""
        if queue:
            row = (log, " ".join(queue), self._now)
            self._db.execute("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", row)
        else:
            self._db.execute("DELETE FROM turns WHERE log = ?", (log,))
