"""The way of results into the ledger: through one writer, in batches from all nodes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import msgspec

from race_server.club.entries import Entry
from race_server.club.entry_codec import UnreadableEntry, decode, encode
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.one_writer import OneWriter
from race_server.store import Store
from race_server.support.clock import Clock


class QueuedLedger(Ledger):
    """Appends as `Ledger` does, and as surely: an entry that the writer missed goes in directly."""

    def __init__(self, store: Store, clock: Clock, on_append: Callable[[], None]) -> None:
        super().__init__(store, on_append)
        head = partial(store.heads, [LEDGER])
        self.writer = OneWriter(store, "ledger-queue", clock, self._append_all, head)

    async def append(self, entries: Sequence[Entry]) -> None:
        if not await self.writer.ask(msgspec.msgpack.encode(list(map(encode, entries)))):
            await super().append(entries)

    async def _append_all(self, requests: Sequence[bytes]) -> None:
        entries: list[Entry] = []
        for request in requests:
            # A newer node appends its own.
            with suppress(UnreadableEntry, msgspec.DecodeError):
                entries += map(decode, msgspec.msgpack.decode(request, type=list[bytes]))
        await super().append(entries)
        if len(requests) > 1:
            # Spares each node that now checks its entries the reading of all.
            await self.index_keys()
