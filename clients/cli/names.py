"""Telling apart players who have the same name."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol


class Named(Protocol):
    @property
    def player(self) -> str: ...

    @property
    def name(self) -> str: ...


def distinct_names(rows: Iterable[Named]) -> dict[str, str]:
    """Each player's name by id, as `Ada#k3xq` where another has it too."""
    names = {row.player: row.name for row in rows}
    uses = Counter(name.casefold() for name in names.values())
    return {
        # A bot's or ghost's id starts with its kind and a hyphen.
        player: f"{name}#{player.rpartition('-')[2][:4]}" if uses[name.casefold()] > 1 else name
        for player, name in names.items()
    }
