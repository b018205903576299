"""Spreads a check of many things over time, so that it costs the same however many there are."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Rotation(Generic[Item]):
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._order: list[Item] = []

    def next_of(self, items: Iterable[Item]) -> list[Item]:
        """Those of `items` that have waited longest. One that is new joins at the back."""
        present = dict.fromkeys(items)
        order = list(dict.fromkeys(each for each in self._order if each in present) | present)
        chosen = order[: self._at_once]
        self._order = order[self._at_once :] + chosen
        return chosen
