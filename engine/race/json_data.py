"""Events and settings as JSON data. Reading checks every value, since it comes from outside."""

from typing import Any

from engine.game import Move
from engine.race.actions import Gesture
from engine.race.upcasts import ALWAYS_WRITTEN, UPCASTS
from engine.schema import Custom, Schema, convert, fields_of
from engine.text import clean_text

# JavaScript holds whole numbers exactly up to here.
LARGEST_NUMBER = 2**53

_NOTATION = Custom(
    lambda moves: list(map(str, moves)),
    lambda data: tuple(map(Move.parse, convert(list[str], data, "moves"))),
)
JSON_SCHEMA = Schema(
    by_name=True, upcasts=UPCASTS, always_written=ALWAYS_WRITTEN, custom={Gesture: _NOTATION}
)


def to_plain(value: Any) -> Any:
    """`value` as JSON data, with every field, and whole numbers written without a point."""
    kind: type = type(value)
    if fields := fields_of(kind):
        return {field.name: to_plain(getattr(value, field.name)) for field in fields}
    if isinstance(value, dict):
        return {name: to_plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def from_plain(kind: type, data: Any) -> Any:
    """Build a `kind`; raises `ValueError` naming the field that does not fit."""
    value = JSON_SCHEMA.load(kind, data)
    _require_printable(data, kind.__name__)
    return value


def _require_printable(data: Any, name: str) -> None:
    if isinstance(data, dict):
        for field, value in data.items():
            _require_printable(value, field)
    elif isinstance(data, list | tuple):
        for item in data:
            _require_printable(item, name)
    elif not _is_printable(data, name):
        raise ValueError(f"{name} has a value that does not fit")


def _is_printable(scalar: str | float | None, name: str) -> bool:
    if isinstance(scalar, str):
        # Only a seed and a key may be any text: the rest is printed as it is.
        return name in ("seed", "key") or clean_text(scalar) == scalar
    return scalar is None or abs(scalar) < LARGEST_NUMBER
