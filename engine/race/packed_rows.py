"""An immutable sequence of rows of numbers, kept as bytes: a tenth of the memory of tuples."""

import struct
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar, Self

import msgspec

_CHUNK = 32


class PackedRows(msgspec.Struct, frozen=True, gc=False):
    """As `History`, for rows of one `LAYOUT`, which a subclass sets."""

    LAYOUT: ClassVar[struct.Struct]

    _chunks: tuple[bytes, ...] = ()
    _tail: bytes = b""

    def add(self, *row: int) -> Self:
        """Raises `ValueError` for a number that the layout has no room for."""
        try:
            packed = self.LAYOUT.pack(*row)
        except struct.error:
            raise ValueError("a time or a count is out of range") from None
        if len(self._tail) < _CHUNK * len(packed):
            return type(self)(self._chunks, self._tail + packed)
        return type(self)((*self._chunks, self._tail), packed)

    def first(self, count: int) -> Self:
        if not count:
            return type(self)()
        full, rest = divmod(count - 1, _CHUNK)
        tail = self._tail if full == len(self._chunks) else self._chunks[full]
        return type(self)(self._chunks[:full], tail[: (rest + 1) * self.LAYOUT.size])

    def __getitem__(self, position: int) -> tuple[Any, ...]:
        chunk, layout = position // _CHUNK, self.LAYOUT
        data = self._tail if chunk == len(self._chunks) else self._chunks[chunk]
        try:
            return layout.unpack_from(data, position % _CHUNK * layout.size)
        except struct.error:
            raise IndexError(position) from None

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(map(self.LAYOUT.iter_unpack, (*self._chunks, self._tail)))

    def __len__(self) -> int:
        return len(self._chunks) * _CHUNK + len(self._tail) // self.LAYOUT.size
