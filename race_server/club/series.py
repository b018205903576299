"""A series: its own log of rounds, and their results."""

from typing import NamedTuple, cast

import msgspec
from msgspec import Struct

from engine.race import Settings
from engine.refusal import Refusal
from race_server.club.entries import Result
from race_server.club.entry_codec import UnreadableEntry, from_fields
from race_server.club.indexes import Indexes, value_of
from race_server.protocol.requests import MOST_ROUNDS
from race_server.store import Store
from race_server.store.raw_logs import read_whole
from race_server.support.pacing import take_turn

SERIES_LOGS = "series:"
# Format 2 ended a series' log with this entry once a party had taken the series over.
_CLOSED = msgspec.msgpack.encode(None)


class Terms(Struct, array_like=True, frozen=True):
    """What a series is played by: the first entry of its log. Each later one is a round's code."""

    key: str
    host: str
    rounds: int
    settings: Settings
    bots: tuple[int, ...]


class Series(NamedTuple):
    """A series as its log has it. `matches` includes lobbies that closed without a race."""

    code: str
    terms: Terms
    matches: list[str]


def log_name(code: str) -> str:
    return SERIES_LOGS + code


async def read_series(store: Store, code: str) -> Series | None:
    entries, _, _ = await read_whole(store, log_name(code))
    if not entries:
        return None
    try:
        terms = msgspec.msgpack.decode(entries[0], type=Terms)
        matches = [msgspec.msgpack.decode(x, type=str) for x in entries[1:] if x != _CLOSED]
    except msgspec.DecodeError:
        raise Refusal(
            "damaged", "series_damaged", "this series' log is damaged and can't be read"
        ) from None
    return Series(code, terms, matches)


async def rounds_projected(indexes: Indexes, code: str) -> list[Result]:
    """The results of a series' rounds, as far as the projector has come."""
    rows = await indexes.store.rows(indexes.series(code), limit=MOST_ROUNDS)
    results = []
    try:
        for found in rows:
            await take_turn()
            results.append(cast(Result, from_fields(value_of(found))))
    except UnreadableEntry:
        raise Refusal(
            "damaged", "series_too_new", "this series was stored by a newer version"
        ) from None
    return results
