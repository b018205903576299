"""The base of the state that every move makes anew."""

from typing import Any, Self

from msgspec import Struct, structs


class Value(Struct, frozen=True, gc=False):
    """Used like a named tuple, and several times quicker to make and to read.

    The garbage collector does not look at it, so it must never be part of a cycle.
    """

    def _replace(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)
