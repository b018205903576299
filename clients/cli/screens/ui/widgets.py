"""The widgets that pages are made of. They draw line by line, which keeps input quick."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

Drawing = Callable[[int, int], Sequence[Text]]


@lru_cache(maxsize=512)
def clickable(action: str) -> Style:
    """The style of text that runs one of its screen's actions when clicked."""
    return Style(meta={"action": action})


class Picture(Widget):
    """Lines drawn for the widget's size. Only the lines that changed go to the terminal."""

    ALLOW_SELECT = False
    _lines: Sequence[list[Segment]] = ()

    def draw(self, width: int, height: int) -> list[list[Segment]]:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not width:
            return
        before, self._lines = self._lines, self.draw(width, height)
        pairs = enumerate(zip_longest(before, self._lines))
        if changed := [Region(0, y, width, 1) for y, (old, new) in pairs if old != new]:
            self.refresh(*changed)

    def on_resize(self) -> None:
        self.redraw()

    def render_line(self, y: int) -> Strip:
        line = Strip(self._lines[y] if y < len(self._lines) else [])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)


class Lines(Picture):
    """Styled text from a function of the width and height. Nothing in it is read as markup."""

    def __init__(self, drawing: Drawing, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawing = drawing

    def draw(self, width: int, height: int) -> list[list[Segment]]:
        console = self.app.console
        return [
            list(Segment.apply_style(line.render(console), console.get_style(line.style or "none")))
            for line in self._drawing(width, height)[:height]
        ]

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.app.run_action(action, self.screen)


class Sheet(Lines):
    """Text that fills a page, in a column that stays readable in a wide window."""

    DEFAULT_CSS = "Sheet { max-width: 104; padding: 1 1 0 1; }"


def bar_chart(fractions: Sequence[float], height: int = 1) -> list[str]:
    """A column for each fraction from 0 to 1, top line first. Even 0 leaves a mark."""
    columns = [1 + int(min(1, fraction) * (8 * height - 1)) for fraction in fractions]
    return [
        "".join(" ▁▂▃▄▅▆▇█"[max(0, min(8, eighths - 8 * line))] for eighths in columns)
        for line in reversed(range(height))
    ]
