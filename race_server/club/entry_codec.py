"""Turns ledger entries into stored bytes and back, including those of other versions."""

from collections.abc import Callable
from typing import Any

import msgspec

from race_server.club.entries import Entry

# For a change that a default can't express: by an entry's tag, a function from the array as any
# version stored it to the array of today.
UPCASTS: dict[int, Callable[[list[Any]], list[Any]]] = {}

_NEWER = "the ledger has an entry from a newer version: upgrade this node"
_DAMAGED = "the ledger has a damaged entry: restore it from a backup"

encode = msgspec.msgpack.Encoder().encode


class UnreadableEntry(Exception):
    """This version can't read an entry. The message tells the operator what to do."""


def decode(stored: bytes) -> Entry:
    try:
        fields = msgspec.msgpack.decode(stored, type=list)
    except msgspec.DecodeError:
        raise UnreadableEntry(_DAMAGED) from None
    return from_fields(fields)


def from_fields(fields: list[Any]) -> Entry:
    """Upcasts a stored array. An unknown kind, field or value means a newer version wrote it."""
    if not fields or not isinstance(fields[0], int):
        raise UnreadableEntry(_DAMAGED)
    if upcast := UPCASTS.get(fields[0]):
        fields = upcast(fields)
    try:
        entry: Entry = msgspec.convert(fields, Entry)
    except msgspec.ValidationError:
        raise UnreadableEntry(_NEWER) from None
    return entry
