"""What the server says to people, in a form that a client can translate.

`make protocol` collects every key with its English from the calls of `say` and `Refusal`, so both
must be written out there. A key keeps its meaning for good, while its wording may change.
"""

from collections.abc import Mapping
from typing import NamedTuple

# Values named `detail`, `noun`, `setting` and `status` are English, so translations leave them out.
Value = str | int | float | list[str]


class Sentence(NamedTuple):
    key: str
    values: Mapping[str, Value]
    text: str


def say(key: str, english: str, /, **values: Value) -> Sentence:
    """`english` names each of the values in braces. A list reads as `Ada, Bo and Cy`."""
    shown = {name: listed(x) if isinstance(x, list) else x for name, x in values.items()}
    return Sentence(key, values, english.format_map(shown) if values else english)


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
