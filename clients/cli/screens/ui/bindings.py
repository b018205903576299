"""A page's keys, and the line that lists them."""

from functools import cache, lru_cache

from rich.text import Text
from textual.binding import Binding

from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.widgets import clickable

_LAST = {"react": 1, "recognise": 1, "people": 2, "report": 2, "help": 3, "back": 3}


def key(keys: str, action: str, label: str = "", shown_as: str | None = None) -> Binding:
    """A binding, listed on the last line if it has a label.

    Priority bindings run as each key arrives, so a burst of keys keeps its order.
    """
    first = keys.split(",")[0]
    return Binding(keys, action, label, bool(label), shown_as or first, priority=True)


@cache
def labelled_keys(page: type) -> list[Binding]:
    """In the order declared, except that the keys of every page come last."""
    declared = (each for base in reversed(page.__mro__) for each in vars(base).get("BINDINGS", ()))
    by_action = {each.action: each for each in declared if isinstance(each, Binding) and each.show}
    return sorted(
        by_action.values(), key=lambda binding: _LAST.get(binding.action.partition("(")[0], 0)
    )


@lru_cache(maxsize=16)
def key_line(keys: tuple[Binding, ...], width: int) -> Text:
    """As many keys as fit, and always the last two: help lists them all."""
    items = [
        Text.assemble(
            (binding.key_display or "", TITLE),
            (f" {binding.description}", QUIET),
            style=clickable(binding.action),
        )
        for binding in keys
    ]
    while len(items) > 2 and sum(item.cell_len + 2 for item in items) - 2 > width:
        del items[-3]
    return Text("  ").join(items)
