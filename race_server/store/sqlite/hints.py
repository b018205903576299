"""Processes that share the file learn of each other's appends from a short table of recent ones."""

import asyncio
from collections.abc import Sequence
from sqlite3 import Connection

from race_server.store.base import StoreError
from race_server.store.common import OnHint
from race_server.store.sqlite.session import Session

_POLL = 0.025


def leave(db: Connection, writer: str, logs: Sequence[str]) -> None:
    db.execute("INSERT INTO hints (writer, logs) VALUES (?, ?)", (writer, " ".join(logs)))


class Watcher:
    """Reports what other writers append."""

    def __init__(self, session: Session, writer: str) -> None:
        self._session = session
        self._writer = writer
        self._version: int | None = None
        self._seen: int | None = None

    async def run(self, on_hint: OnHint) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                logs = await self._session.run(self._news)
            except StoreError:
                self._version = self._seen = None
            else:
                if logs != []:
                    loop.call_soon(on_hint, logs)
            await asyncio.sleep(_POLL)

    def _news(self, db: Connection) -> list[str] | None:
        (version,) = db.execute("PRAGMA data_version").fetchone()
        if version == self._version:
            return []
        oldest, newest, logs = db.execute(
            """SELECT
                (SELECT coalesce(min(id), 1) FROM hints),
                (SELECT coalesce(max(id), 0) FROM hints),
                (SELECT group_concat(logs, ' ') FROM hints WHERE id > ? AND writer != ?)""",
            (self._seen, self._writer),
        ).fetchone()
        gap = self._seen is None or oldest > self._seen + 1
        self._version, self._seen = version, newest
        return None if gap else list(set((logs or "").split()))
