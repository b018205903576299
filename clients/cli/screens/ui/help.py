"""The keys and the rules."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from clients.cli.profile.preferences import recall
from clients.cli.screens.ui.dialogs import Dialog
from clients.cli.screens.ui.theme import GOOD, TITLE

RULES = """\
Send all 104 cards home to the foundations, each built up in suit from the base \
rank (the first card dealt), round the corner from King to Ace.
Piles build down in any suit, one card at a time, and a King goes on an Ace. An \
empty pile takes only the rank just under the base. (Published rules leave these \
two points open; they are read as PySolFC plays them.)
A cell holds any one card. The stock is turned once, with no redeal."""


def moving_keys() -> list[tuple[str, str]]:
    """How to move cards with the set of keys that the player has chosen."""
    browser = recall("keys") == "browser"
    piles, foundations = ("q…k x 1-4", "5-0 - =") if browser else ("a-p v w-z", "1-8")
    return [
        (piles, "play a pile, the waste or a cell: home, else a pile, else a cell"),
        ("shift+key", "pick the card up, then press a lit key; esc puts it down"),
        *([("c b", "send the card picked up to a cell, or home")] if browser else []),
        (foundations, "pick up from a foundation, or put down on it"),
        ("mouse", "click to play; drag, or right-click and click, to choose where"),
        ("↑", "marks a card that can go home"),
    ]


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q,enter,space", "answer(None)", priority=True)
    ]
    DEFAULT_CSS = """
    Help > VerticalScroll {
        width: 80;
        max-width: 100%;
        height: auto;
        max-height: 100%;
        padding: 0 1;
        border: round $accent;
        background: $panel;
        scrollbar-size-vertical: 1;
    }
    """

    def __init__(self, keys: Sequence[Binding]) -> None:
        super().__init__("Help")
        self._keys = [(binding.key_display or "", binding.description) for binding in keys]

    def compose(self) -> ComposeResult:
        here = [Text.assemble((f"{key:<7}", GOOD), f"{what:<18}") for key, what in self._keys]
        lines = [
            Text("Rules", TITLE),
            Text(RULES),
            Text("\nMoving cards", TITLE),
            *key_table(moving_keys()),
            Text("\nOn this screen", TITLE),
            *(Text().join(here[at : at + 3]) for at in range(0, len(here), 3)),
        ]
        with VerticalScroll() as box:
            box.border_subtitle = "esc closes"
            yield Static(Text("\n").join(lines))


def key_table(rows: Iterable[tuple[str, str]]) -> list[Text]:
    return [Text.assemble((f"{keys:<11}", GOOD), what) for keys, what in rows]
