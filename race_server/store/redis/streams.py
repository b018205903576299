"""Appends to logs and reads them, in as few script calls as their slots allow."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import Any

from race_server.store.base import (
    Append,
    Change,
    Conflict,
    Head,
    LogTrimmed,
    Page,
    StoreError,
    StoreReadOnly,
)
from race_server.store.common import (
    MISSED_LIMIT,
    NO_WRITER,
    TURN_MS,
    Outcome,
    damaged,
    heads_after,
    new_mark,
    new_writer_id,
)
from race_server.store.redis import scripts
from race_server.store.redis.endpoint import SlotHalfMoved
from race_server.store.redis.keys import Keys
from race_server.store.redis.losses import LossWatch
from race_server.store.redis.router import Call, Router, raise_if_error
from race_server.store.redis.topology import Topology

_TRIMMED = b"trimmed "
# Entries that one step of a rewrite copies, while Redis serves nobody else.
_REWRITE_STEP = 500
_MORE_TO_COPY = 2


class Streams:
    """The log methods of `Store`, for the writer with this id."""

    def __init__(
        self, topology: Topology, router: Router, keys: Keys, writer: str, losses: LossWatch
    ) -> None:
        self._topology = topology
        self._router = router
        self._keys = keys
        self._writer = writer
        self._losses = losses

    @property
    def _append_settings(self) -> tuple[object, ...]:
        confirmed = self._router.confirms_writes
        return self._writer, self._keys.channel, confirmed, TURN_MS, MISSED_LIMIT

    async def append(self, appends: Sequence[Append]) -> list[Outcome]:
        mark = new_mark()
        logs = [append.log for append in appends]
        groups = self._by_slot(logs)
        calls = []
        for slot, places in groups.items():
            keys = self._keys.logs_then_queues([logs[at] for at in places])
            share = [appends[at] for at in places]
            calls.append(Call(slot, scripts.APPEND(keys, share, mark, self._append_settings)))
        replies = await self._router.call_all(calls, write=True)

        outcomes = heads_after(appends, mark)
        failed: dict[int, Awaitable[Outcome]] = {}
        for (slot, places), reply in zip(groups.items(), replies, strict=True):
            if isinstance(reply, StoreError):
                failed |= {at: self._work_around(reply, appends[at], mark) for at in places}
                continue
            for index, missed in reply:
                outcomes[places[index]] = _conflict(logs[places[index]], missed)
            for at in places:
                if appends[at].entries and isinstance(head := outcomes[at], Head):
                    self._losses.appended(self._topology.owner(slot).address, logs[at], head)
                    break
        if failed:
            for at, outcome in zip(failed, await asyncio.gather(*failed.values()), strict=True):
                outcomes[at] = outcome
        return outcomes

    async def read(self, log: str, after: Head, limit: int) -> Page | None:
        key = self._keys.log(log)
        page = _page(log, await self._router.call(key, scripts.READ([key], *after, limit)))
        if isinstance(page, StoreError):
            raise page
        return page

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        groups = self._by_slot(logs)
        calls = [
            Call(slot, scripts.HEADS([self._keys.log(logs[at]) for at in places]))
            for slot, places in groups.items()
        ]
        heads: list[Head | None] = [None] * len(logs)
        for places, reply in zip(groups.values(), await self._router.call_all(calls), strict=True):
            if isinstance(reply, SlotHalfMoved) and len(places) > 1:
                for at in places:
                    (heads[at],) = await self.heads([logs[at]])
                continue
            for at, last_id in zip(places, raise_if_error(reply), strict=True):
                if last_id:
                    heads[at] = _head(last_id)
        return heads

    async def marks(self, log: str, first: int, last: int) -> list[int]:
        key = self._keys.log(log)
        found = await self._router.call(key, ("XRANGE", key, first, last))
        return [_head(entry_id).mark for entry_id, _ in found]

    async def trim(self, log: str, head: Head) -> bool:
        key = self._keys.log(log)
        command = scripts.TRIM([key], f"{head.length}-{head.mark}")
        return bool(await self._router.call(key, command, write=True))

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], keep_marks: bool
    ) -> bool:
        keys, owner = self._keys.log_and_draft(log), new_writer_id()
        mark = 0 if keep_marks else new_mark()
        by_step: dict[int, list[Change]] = {}
        for change in changes:
            by_step.setdefault((change.position - 1) // _REWRITE_STEP, []).append(change)
        step, outcome = 0, _MORE_TO_COPY
        while outcome == _MORE_TO_COPY:
            copied, listed = step * _REWRITE_STEP, by_step.get(step, [])
            command = scripts.REWRITE(keys, owner, copied, _REWRITE_STEP, head, listed, mark)
            step, outcome = step + 1, await self._router.call(keys[0], command, write=True)
        if outcome:
            await self._announce(log)
        return bool(outcome)

    async def delete(self, log: str) -> None:
        key = self._keys.log(log)
        await self._router.call(key, ("UNLINK", key), write=True)
        await self._announce(log)

    async def _announce(self, log: str) -> None:
        key = self._keys.log(log)
        await self._router.call(key, scripts.ANNOUNCE([key], log, NO_WRITER, self._keys.channel))

    async def _append_alone(self, append: Append, mark: int, script: scripts.Script) -> Outcome:
        """Without the writer queue: a call with one key works however far its slot has moved."""
        key = self._keys.log(append.log)
        command = script([key], [append], mark, self._append_settings)
        for _, missed in await self._router.call(key, command, write=True):
            return _conflict(append.log, missed)
        return heads_after([append], mark)[0]

    async def _work_around(self, refusal: StoreError, append: Append, mark: int) -> Outcome:
        """The outcome of an append whose batch failed, by another way if there is a safe one."""
        try:
            if isinstance(refusal, SlotHalfMoved):
                return await self._append_alone(append, mark, scripts.APPEND)
            if append.entries or not isinstance(refusal, StoreReadOnly):
                return refusal
            if self._router.confirms_writes:
                return await self._append_alone(append, mark, scripts.CONFIRM)
            # A replica that lacks the head may only be behind, so that proves no lost tail.
            if (page := await self.read(append.log, append.expected, MISSED_LIMIT)) is None:
                return refusal
            return Conflict(page) if page.entries else append.expected
        except StoreError as error:
            return error

    def _by_slot(self, logs: Sequence[str]) -> dict[int, list[int]]:
        """Places in `logs`, grouped by those that one script call can reach."""
        if not self._topology.clustered:
            return {0: list(range(len(logs)))}
        groups: dict[int, list[int]] = {}
        for at, log in enumerate(logs):
            groups.setdefault(self._topology.slot(self._keys.log(log)), []).append(at)
        return groups


def _head(entry_id: bytes) -> Head:
    return Head(*map(int, entry_id.split(b"-")))


def _page(log: str, reply: Any) -> Page | StoreError | None:
    """Decode what `page` in the Lua scripts gives."""
    if isinstance(reply, list):
        entries, length, mark, more = reply
        return Page(entries, Head(length, mark), bool(more))
    if reply == b"lost":
        return None
    if isinstance(reply, bytes) and reply.startswith(_TRIMMED):
        return LogTrimmed(log, _head(reply.removeprefix(_TRIMMED)))
    return damaged(log) if reply == b"damaged" else StoreError(f"Redis refused: {reply}")


def _conflict(log: str, reply: Any) -> Conflict | StoreError:
    page = _page(log, reply)
    if isinstance(page, LogTrimmed):
        return Conflict(None)
    return page if isinstance(page, StoreError) else Conflict(page)
