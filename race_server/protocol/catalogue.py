"""Every request and push by its `type`, found in this package's modules: there is no list to edit.

A class that others derive from only lends them its fields, and is left out.
"""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

from race_server.protocol.base import Push, Reply, Request

_Frame = TypeVar("_Frame")


@cache
def request_types() -> dict[str, type[Request[Reply]]]:
    return dict(sorted((each.type_name(), each) for each in _defined(Request)))


@cache
def push_types() -> dict[str, type[Push]]:
    return dict(sorted((str(each.__struct_config__.tag), each) for each in _defined(Push)))


def _defined(base: type[_Frame]) -> Iterator[type[_Frame]]:
    found = pkgutil.iter_modules([str(Path(__file__).parent)], f"{__package__}.")
    # All are imported first, since a class's subclasses can be in any of them.
    for module in [importlib.import_module(each.name) for each in found]:
        for each in vars(module).values():
            is_own = isinstance(each, type) and each.__module__ == module.__name__
            if is_own and issubclass(each, base) and not each.__subclasses__():
                yield each
