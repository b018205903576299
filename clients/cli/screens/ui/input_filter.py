"""Tells a held key and a double click from input that the player means."""

from textual import events

# A terminal reports no key releases, so a held key shows only by its pace: keys repeat faster
# than fingers can. Keys that come faster still were typed ahead, and delivered together.
TYPED_AHEAD = 0.012
KEY_REPEAT = 0.1
# The longest usual wait for a held key's first repeat, which would switch a toggle back.
FIRST_REPEAT = 0.7
DOUBLE_CLICK = 0.25

_MEANT_TO_REPEAT = frozenset(
    {"left", "right", "up", "down", "pageup", "pagedown", "tab", "shift+tab", "u", "backspace"}
)


class InputFilter:
    """Detects key repeats and double clicks by comparing each input with the one before it."""

    def __init__(self) -> None:
        self._key: tuple[str, float] = ("", 0)
        self._held = False
        self._click: events.MouseEvent | None = None
        self._doubled = False

    def is_repeat(self, key: str, at: float, *, toggle: bool = False) -> bool:
        """Whether a key that came at this time, in seconds, is only being held down."""
        (last, then), self._key = self._key, (key, at)
        recent = key == last and at - then < (FIRST_REPEAT if toggle else KEY_REPEAT)
        self._held = recent and (self._held or toggle or at - then >= TYPED_AHEAD)
        return self._held and key not in _MEANT_TO_REPEAT

    def is_second_click(self, event: events.MouseDown | events.MouseUp) -> bool:
        """Whether this press, or the press that this release ends, only doubles the last one."""
        if isinstance(event, events.MouseDown):
            first = self._click
            self._doubled = (
                first is not None
                and (first.screen_offset, first.button) == (event.screen_offset, event.button)
                and event.time - first.time < DOUBLE_CLICK
            )
            if not self._doubled:
                self._click = event
        return self._doubled
