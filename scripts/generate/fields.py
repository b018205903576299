"""Puts the type of a field into words, and finds the objects within it."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import inspect as types

from engine.game import Move

from .markdown import bounds, listed

ObjectType = types.StructType | types.NamedTupleType | types.DataclassType


def fields_of(kind: type) -> tuple[types.Field, ...]:
    info = types.type_info(kind)
    assert isinstance(info, ObjectType)
    return info.fields


def annotations(kind: types.Type) -> dict[str, Any]:
    """What `Meta` says of a type, also where it is said of one side of `X | None`."""
    if isinstance(kind, types.Metadata):
        return annotations(kind.type) | (kind.extra_json_schema or {})
    options = kind.types if isinstance(kind, types.UnionType) else ()
    return {key: text for option in options for key, text in annotations(option).items()}


def objects_in(kind: types.Type) -> Iterator[type]:
    """The classes that a value of this type can hold, at any depth, the outer ones first."""
    inner: tuple[types.Type, ...] = ()
    match kind:
        case types.NamedTupleType(cls=cls) if cls is Move:
            pass
        case types.StructType() | types.NamedTupleType():
            yield kind.cls
            inner = tuple(field.type for field in kind.fields)
        case types.Metadata():
            inner = (kind.type,)
        case types.UnionType():
            inner = kind.types
        case types.CollectionType():
            inner = (kind.item_type,)
        case types.DictType():
            inner = (kind.value_type,)
    for each in inner:
        yield from objects_in(each)


def in_words(kind: types.Type, link_to: Callable[[type], str]) -> str:
    def words(inner: types.Type) -> str:
        return in_words(inner, link_to)

    def grouped(inner: types.Type) -> str:
        return f"({words(inner)})" if isinstance(inner, types.UnionType) else words(inner)

    match kind:
        case types.Metadata(extra_json_schema={"title": title}):
            return str(title)
        case types.Metadata(extra_json_schema={"enum": choices}) | types.LiteralType(choices):
            return listed([f"`{choice}`" for choice in choices], "or")
        case types.Metadata():
            return words(kind.type)
        case types.UnionType():
            # Sorted, since Python may give the sides of a union in any order.
            options = sorted(map(words, kind.types), key=lambda each: (each == "null", each))
            return (", or " if any(" " in each for each in options) else " or ").join(options)
        case types.StructType() | types.NamedTupleType():
            return link_to(kind.cls)
        case types.CollectionType():
            size = bounds(kind.min_length, kind.max_length)
            return f"list of {grouped(kind.item_type)}" + (f" ({size} items)" if size else "")
        case types.TupleType():
            return f"[{', '.join(map(words, kind.item_types))}]"
        case types.DictType(value_type=types.AnyType()):
            return "map"
        case types.DictType():
            return f"map to {grouped(kind.value_type)}"
        case types.StrType():
            return f"text of up to {kind.max_length} characters" if kind.max_length else "text"
        case types.IntType():
            limits = bounds(kind.ge, kind.le)
            return f"integer from {limits}" if kind.ge and kind.le else "integer"
        case types.FloatType():
            return "number"
        case types.BoolType():
            return "boolean"
        case types.NoneType():
            return "null"
    raise TypeError(f"the reference has no words for {kind}")
