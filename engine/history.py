"""Immutable sequences that are cheap to extend, for the state that each event rebuilds."""

import struct
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct

T = TypeVar("T")

_CHUNK = 32


class History(Struct, Generic[T], frozen=True, gc=False):
    """A growing list, of gestures or chat. Versions share full chunks, so `add` copies little."""

    _chunks: tuple[tuple[T, ...], ...] = ()
    _tail: tuple[T, ...] = ()

    def add(self, item: T) -> "History[T]":
        if len(self._tail) < _CHUNK:
            return History(self._chunks, self._tail + (item,))  # noqa: RUF005 (quicker)
        return History((*self._chunks, self._tail), (item,))

    def without_last(self) -> "History[T]":
        if len(self._tail) > 1 or not self._chunks:
            return History(self._chunks, self._tail[:-1])
        return History(self._chunks[:-1], self._chunks[-1])

    @property
    def last(self) -> T:
        return self._tail[-1]

    def since(self, start: int) -> list[T]:
        """The items from position `start` on."""
        return [self[position] for position in range(start, len(self))]

    def __getitem__(self, position: int) -> T:
        chunk, offset = divmod(position, _CHUNK)
        return (self._tail if chunk == len(self._chunks) else self._chunks[chunk])[offset]

    def __iter__(self) -> Iterator[T]:
        return chain(*self._chunks, self._tail)

    def __len__(self) -> int:
        return len(self._chunks) * _CHUNK + len(self._tail)


class PackedRows(Struct, frozen=True, gc=False):
    """Rows of numbers in one `LAYOUT`, which a subclass sets: a tenth of the memory of tuples.

    `add` copies all the bytes. That needs no chunks, since a game has only a few kilobytes.
    """

    LAYOUT: ClassVar[struct.Struct]

    _packed: bytes = b""

    def add(self, *row: int) -> Self:
        """Raises `ValueError` for a number that the layout has no room for."""
        try:
            return type(self)(self._packed + self.LAYOUT.pack(*row))
        except struct.error:
            raise ValueError("a time or a count is out of range") from None

    def first(self, count: int) -> Self:
        return type(self)(self._packed[: count * self.LAYOUT.size])

    def __getitem__(self, position: int) -> tuple[Any, ...]:
        try:
            return self.LAYOUT.unpack_from(self._packed, position * self.LAYOUT.size)
        except struct.error:
            raise IndexError(position) from None

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self.LAYOUT.iter_unpack(self._packed)

    def __len__(self) -> int:
        return len(self._packed) // self.LAYOUT.size
