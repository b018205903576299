"""Small charts made of block characters."""

from collections.abc import Sequence

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def bar_chart(fractions: Sequence[float], height: int = 1) -> list[str]:
    """A column for each fraction from 0 to 1, top line first. Even 0 leaves a mark."""
    columns = [1 + int(min(1, fraction) * (8 * height - 1)) for fraction in fractions]
    return [
        "".join(_EIGHTHS[max(0, min(8, eighths - 8 * line))] for eighths in columns)
        for line in reversed(range(height))
    ]
