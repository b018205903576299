"""Lets a crowd that asks for one view of one state share the work of making it."""

from collections.abc import Callable
from functools import wraps
from operator import is_
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
View = TypeVar("View")


def keeps_latest(make: Callable[[*Arguments], View]) -> Callable[[*Arguments], View]:
    """As `lru_cache(1)`, but by identity: states never change, and are too large to hash."""
    latest: tuple[tuple[object, ...], View] | None = None

    @wraps(make)
    def shared(*arguments: *Arguments) -> View:
        nonlocal latest
        if latest is None or not all(map(is_, arguments, latest[0])):
            latest = arguments, make(*arguments)
        return latest[1]

    return shared
