"""Where a party's events are stored. A party can live for years, so it loads from a snapshot."""

import contextlib

import msgspec

from engine.party import Event, Party, fold
from engine.party.events import EVENT_TYPES, MatchClosed
from race_server.runtime.event_log import EventCodec, EventLog
from race_server.store import Head, Row, Store
from race_server.support.pacing import take_turn

# A snapshot only saves reading the log, so one may be old or missing.
SNAPSHOTS = "party-snapshots"
# Raise it with any change to `Party` or `evolve`. Snapshots of another version are passed over.
_SNAPSHOT_VERSION = 7
_decode_snapshot = msgspec.msgpack.Decoder(tuple[Head, Party, list[msgspec.Raw]]).decode
_decode_match = msgspec.msgpack.Decoder(MatchClosed).decode


class _PartyLog(EventLog[Party, Event]):
    async def load(self, store: Store, code: str) -> tuple[Party | None, Head]:
        party, head = await _read_snapshot(store, code)
        while party and head and (page := await self.read_page(store, code, head)):
            party, head = await self.fold_page(page, party), page.head
            if not page.more:
                return party, head
        return await super().load(store, code)


_CODEC = EventCodec[Event]("party", EVENT_TYPES)
PARTY_LOG = _PartyLog("party", _CODEC.encode, _CODEC.decode, fold)


async def save_snapshot(store: Store, party: Party, head: Head) -> None:
    """Stores the played matches apart, to be decoded one at a time: each can have 1,000 scores."""
    value = msgspec.msgpack.encode((head, party._replace(played=()), party.played))
    await store.put(SNAPSHOTS, [Row(party.code, _SNAPSHOT_VERSION, value)])


async def _read_snapshot(store: Store, code: str) -> tuple[Party | None, Head | None]:
    (row,) = await store.get(SNAPSHOTS, [code])
    if row and row.score == _SNAPSHOT_VERSION:
        with contextlib.suppress(msgspec.DecodeError):
            head, party, stored = _decode_snapshot(row.value)
            played = []
            for each in stored:
                await take_turn()
                played.append(_decode_match(each))
            return party._replace(played=tuple(played)), head
    return None, None
