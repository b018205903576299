"""Questions that open over a page."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.words import shown

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Answers None when the player backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer(None)", priority=True)]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: transparent;
        & > Vertical {
            width: 64;
            max-width: 100%;
            height: auto;
            max-height: 100%;
            padding: 1 2;
            border: round $accent;
            background: $panel;
        }
        Input, OptionList { margin: 1 0; background: $background; }
        OptionList { max-height: 12; }
    }
    """

    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = question

    def action_answer(self, answer: Answer | None) -> None:
        if self.is_active:
            self.dismiss(answer)


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer(True)", priority=True),
        Binding("n", "answer(None)", priority=True),
    ]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text(self.question + "\n"))
            yield Static(
                "[@click=screen.answer(True)]y yes[/]    [@click=screen.answer(None)]n no[/]"
            )


class _Field(Input):
    """Takes keys in the order in which they came, however fast.

    Textual inserts a letter at once, but runs a binding only when its key has bubbled up to the
    application. In a burst, ctrl+u or backspace would so delete what was typed after it.
    """

    async def on_key(self, event: events.Key) -> None:
        for binding in self._bindings.key_to_bindings.get(event.key, ()):
            event.stop().prevent_default()
            await self.run_action(binding.action)


class Ask(Dialog[str]):
    """Asks for a line of text. Typing replaces the initial `text`, or adds to it if a `draft`."""

    def __init__(
        self, question: str, text: str = "", *, draft: bool = False, may_be_empty: bool = False
    ) -> None:
        super().__init__(question)
        self._input = _Field(text, compact=True, select_on_focus=not draft)
        self._if_empty = "" if may_be_empty else None

    @property
    def text(self) -> str:
        return self._input.value

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text(self.question, TITLE))
            yield self._input
            yield Static(Text("enter: done    esc: cancel", QUIET))

    def on_mount(self) -> None:
        # Focus the field at once, or a quick typist's first letters would be lost.
        self.set_focus(self._input)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_answer(event.value.strip() or self._if_empty)


class Choose(Dialog[Answer]):
    """Pick from a list, with the arrows, a click or an option's number."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(index + 1), f"pick({index})", priority=True) for index in range(9)
    ]

    def __init__(self, question: str, options: Sequence[tuple[str, Answer]]) -> None:
        super().__init__(question)
        self._options = options

    def _labels(self) -> list[Text]:
        return [
            Text(f" {number if number < 10 else ' '}  {shown(label, 54)}")
            for number, (label, _) in enumerate(self._options, start=1)
        ]

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text(self.question, TITLE))
            yield OptionList(*self._labels(), compact=True)
            yield Static(Text("number or enter: choose    esc: cancel", QUIET))

    def action_pick(self, index: int) -> None:
        if index < len(self._options):
            self.action_answer(self._options[index][1])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index)


class LiveChoose(Choose[Answer]):
    """A list that follows what `options` gives, and closes when that is nothing."""

    def __init__(self, question: str, options: Callable[[], Sequence[tuple[str, Answer]]]) -> None:
        super().__init__(question, options())
        self._current = options

    def on_mount(self) -> None:
        self.set_interval(0.2, self._follow)

    def _follow(self) -> None:
        before, self._options = self._labels(), self._current()
        if not self._options:
            self.action_answer(None)
        elif self._labels() != before:
            self.query_one(OptionList).set_options(self._labels()).highlighted = 0
