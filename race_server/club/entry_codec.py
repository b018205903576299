"""Turns ledger entries into stored bytes and back, including those of other versions.

A node that meets a kind, field or value that it doesn't know stops projecting just before that
entry, and logs `upgrade this node`. It still appends results and serves the pages as they stand,
while any newer node projects the rest. Its `skippy rebuild` refuses to run, and a change of devices
or of a recovery key is `unavailable` until it has been projected.
"""

from collections.abc import Callable
from typing import Any

import msgspec

from race_server.club.entries import Entry, Result
from race_server.store import StoreError

# Format 2 stored a result of revision 2 under this tag, with the same fields as any result.
_REVISED_RESULT = 8

# For a change that a default can't express: by an entry's tag, a function from the array as any
# version stored it to the array of today.
UPCASTS: dict[int, Callable[[list[Any]], list[Any]]] = {
    _REVISED_RESULT: lambda fields: [Result.__struct_config__.tag, *fields[1:]],
}

_NEWER = "the ledger has an entry from a newer version: upgrade this node"
_DAMAGED = "the ledger has a damaged entry: restore it from a backup"


class UnreadableEntry(StoreError):
    """This version can't read an entry. The message tells the operator what to do."""


class _DamagedEntry(UnreadableEntry):
    """No version can read it."""


def encode(entry: Entry) -> bytes:
    return msgspec.msgpack.encode(entry)


def decode(stored: bytes) -> Entry:
    try:
        fields = msgspec.msgpack.decode(stored, type=list)
    except msgspec.DecodeError:
        raise _DamagedEntry(_DAMAGED) from None
    return from_fields(fields)


def is_damaged(stored: bytes) -> bool:
    """An entry from a newer version can't be read either, but is sound."""
    try:
        decode(stored)
    except UnreadableEntry as error:
        return isinstance(error, _DamagedEntry)
    return False


def from_fields(fields: list[Any]) -> Entry:
    """Upcasts a stored array. An unknown kind, field or value means a newer version wrote it."""
    if not fields or not isinstance(fields[0], int):
        raise _DamagedEntry(_DAMAGED)
    if upcast := UPCASTS.get(fields[0]):
        fields = upcast(fields)
    try:
        entry: Entry = msgspec.convert(fields, Entry)
    except msgspec.ValidationError:
        raise UnreadableEntry(_NEWER) from None
    return entry
