"""Converts events to and from stored data, in a way that lets events gain fields over time.

An event, or a value inside one, is a dataclass or a named tuple. A new field goes last and has a
default. It is left out while it has that default, so what doesn't use it is written as before.

msgspec checks the plain values. It can't lay out the events: its arrays keep trailing defaults and
its objects drop every default, and neither gives the bytes and checksums that are already stored.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import msgspec

_REQUIRED = inspect.Parameter.empty


class UnknownData(ValueError):
    """A kind of event, a field or a choice that this version lacks and a newer one may write."""


class Upcast(NamedTuple):
    """Supplies a field that older data lacks, where one default would not suit all of it.

    `derive` gets the event or value of type `kind`, and may read only the fields before `field`.
    """

    kind: type
    field: str
    derive: Callable[[Any], Any]


class Custom(NamedTuple):
    """The functions that write and read a type of field that has a stored form of its own."""

    dump: Callable[[Any], Any]
    load: Callable[[Any], Any]


class Field(NamedTuple):
    name: str
    annotation: Any
    default: Any


class Schema:
    """One stored layout: fields `by_name`, as in JSON objects, or else by position in arrays.

    `always_written` says how many of a type's leading fields are written even at their defaults.
    """

    def __init__(
        self,
        *,
        by_name: bool,
        upcasts: Iterable[Upcast] = (),
        always_written: Mapping[type, int] | None = None,
        custom: Mapping[Any, Custom] | None = None,
    ) -> None:
        self._by_name = by_name
        self._upcasts = {(upcast.kind, upcast.field): upcast.derive for upcast in upcasts}
        self._always_written = always_written or {}
        self._custom = custom or {}
        self._plain: dict[type, bool] = {}

    def dump(self, value: Any, annotation: Any = None) -> Any:
        """`value` as data that JSON or msgpack can hold."""
        if custom := self._custom.get(annotation):
            return custom.dump(value)
        if annotation and not _holds_fields(annotation):
            return value
        kind: type = type(value)
        if fields_of(kind):
            written = {
                field.name: self.dump(getattr(value, field.name), field.annotation)
                for field in self._written_fields(kind, value)
            }
            return written if self._by_name else list(written.values())
        return [self.dump(item) for item in value] if kind is tuple else value

    def load(self, annotation: Any, data: Any, name: str = "the event") -> Any:
        """Check `data` and build its value. Raises a `ValueError` that names the field."""
        if custom := self._custom.get(annotation):
            return custom.load(data)
        if not _holds_fields(annotation):
            return convert(annotation, data, name)
        if fields_of(annotation):
            return self._load_fields(annotation, data, name)
        # What remains is `tuple[X, ...]` or `X | None`.
        inner = get_args(annotation)[0]
        if get_origin(annotation) is tuple:
            return tuple(self.load(inner, item, name) for item in convert(list, data, name))
        return None if data is None else self.load(inner, data, name)

    def _is_plain(self, kind: type) -> bool:
        """Whether msgspec can read the whole value, which is ten times quicker for 1,000 scores."""
        if kind not in self._plain:
            is_special = kind in self._always_written or any(kind is x for x, _ in self._upcasts)
            inner = [field.annotation for field in fields_of(kind)]
            is_flat = not any(each in self._custom or _holds_fields(each) for each in inner)
            is_array = issubclass(kind, tuple) and not self._by_name
            self._plain[kind] = is_array and is_flat and not is_special
        return self._plain[kind]

    def _written_fields(self, kind: type, value: Any) -> list[Field]:
        fields = list(fields_of(kind))
        while len(fields) > self._always_written.get(kind, 0):
            name, _, default = fields[-1]
            derive = self._upcasts.get((kind, name))
            if getattr(value, name) != (derive(value) if derive else default):
                break
            fields.pop()
        return fields

    def _load_fields(self, kind: type, data: Any, name: str) -> Any:
        if self._is_plain(kind) and type(data) is list:
            try:
                return msgspec.convert(data, kind)
            except (ValueError, OverflowError):
                pass  # Field by field, the error names what is wrong.
        fields = fields_of(kind)
        names = [field.name for field in fields]
        if self._by_name:
            given = convert(dict, data, name)
        else:
            given = dict(zip(names, convert(list, data, name), strict=False))
        if len(data) > len(given.keys() & names):
            raise UnknownData(f"{name} has a field that is not known")
        values = {}
        for position, field in enumerate(fields):
            if field.name in given:
                values[field.name] = self.load(field.annotation, given[field.name], field.name)
            elif field.default is _REQUIRED or position < self._always_written.get(kind, 0):
                raise ValueError(f"{field.name} is missing")
            elif derive := self._upcasts.get((kind, field.name)):
                values[field.name] = derive(kind(**values))
        return kind(**values)


@cache
def fields_of(kind: Any) -> tuple[Field, ...]:
    """The fields of a dataclass or a named tuple, in order. Any other type has none."""
    if not (is_dataclass(kind) or hasattr(kind, "_fields")):
        return ()
    hints, parameters = get_type_hints(kind), inspect.signature(kind).parameters
    return tuple(Field(name, hints[name], each.default) for name, each in parameters.items())


def convert(annotation: Any, data: Any, name: str) -> Any:
    """`msgspec.convert`, with an error that names the field."""
    try:
        return msgspec.convert(data, annotation)
    except (ValueError, OverflowError):
        if isinstance(data, str) and _is_choice(annotation):
            raise UnknownData(f"{name} has a value that is not known") from None
        raise ValueError(f"{name} has a value that does not fit") from None


def _is_choice(annotation: Any) -> bool:
    """Whether it is a `Literal`, alone or in a union. A newer version may have more choices."""
    return any(get_origin(each) is Literal for each in (annotation, *get_args(annotation)))


@cache
def _holds_fields(annotation: Any) -> bool:
    return bool(fields_of(annotation)) or any(map(_holds_fields, get_args(annotation)))
