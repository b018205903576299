"""Events to and from the plain data of JSON and msgpack, with every field's type checked."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from engine.game import Move
from engine.race.text import clean_text

# JavaScript holds whole numbers exactly up to here.
LARGEST_NUMBER = 2**53


@cache
def field_types(kind: type) -> Mapping[str, Any]:
    """The fields of an event or named tuple, in order."""
    return get_type_hints(kind)


def to_plain(value: Any) -> Any:
    if isinstance(value, Move):
        return str(value)
    if is_dataclass(value) or hasattr(value, "_fields"):
        kind: type = type(value)
        return {name: to_plain(getattr(value, name)) for name in field_types(kind)}
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    # JavaScript and spreadsheets write 5.0 as 5, which must not change a record's checksum.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def from_plain(kind: Any, value: Any, name: str = "the line") -> Any:
    """Build a `kind`; raises `ValueError` naming the field that does not fit."""
    origin, options = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return (
            None if value is None and NoneType in options else from_plain(options[0], value, name)
        )
    if origin is Literal:
        if isinstance(value, str) and value in options:
            return value
    elif origin is tuple:
        if isinstance(value, list) and (options[-1] is ... or len(value) == len(options)):
            kinds = options[:1] * len(value) if options[-1] is ... else options
            return tuple(from_plain(*pair, name) for pair in zip(kinds, value, strict=True))
    elif kind is Move:
        if isinstance(value, str):
            return Move.parse(value)
    elif kind in (bool, int, float, str):
        if _is_scalar(kind, value, name):
            return value
    elif isinstance(value, dict):
        return kind(*(_field(value, *field) for field in field_types(kind).items()))
    raise ValueError(f"{name} has a value that does not fit")


def _field(values: Mapping[str, Any], name: str, kind: Any) -> Any:
    if name not in values:
        raise ValueError(f"{name} is missing")
    return from_plain(kind, values[name], name)


def _is_scalar(kind: type, value: Any, name: str) -> bool:
    if kind is bool:
        return isinstance(value, bool)
    if kind is str:
        # Only a seed and a key may be any text: the rest is printed as it is.
        return isinstance(value, str) and (name in ("seed", "key") or clean_text(value) == value)
    return type(value) in (int, kind) and abs(value) < LARGEST_NUMBER
