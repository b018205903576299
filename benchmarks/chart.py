"""The saturated suite as an SVG bar chart."""

from collections.abc import Sequence
from html import escape
from statistics import median

from benchmarks.report import values
from benchmarks.suites.suite import Round, Target

_WIDTH, _LEFT, _BARS, _TOP, _ROW = 780, 240, 460, 70, 32
_OURS, _THEIRS, _INK = "#1f7a4d", "#a9b2bc", "#1c2128"


def chart(rounds: Sequence[Round]) -> str:
    rows = [(name, values(rounds, Target("moves_a_cpu_second", name))) for name in rounds[0]]
    rows.sort(key=lambda row: -median(row[1]))
    scale = _BARS / max(max(found) for _, found in rows)
    height = _TOP + _ROW * len(rows) + 12
    title = "Acknowledged moves a server CPU-second, 50 rooms of 4"
    note = f"Median and range of {len(rounds)} rounds. Green: every move checked and on disk."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}"'
        f' font-family="sans-serif" font-size="14" fill="{_INK}" role="img">',
        f"<title>{title}</title>",
        f'<rect width="{_WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        f'<text x="16" y="28" font-size="17" font-weight="bold">{title}</text>',
        f'<text x="16" y="49" font-size="13" fill="#57606a">{note}</text>',
    ]
    for index, (name, found) in enumerate(rows):
        y, colour = _TOP + _ROW * index, _OURS if name.startswith("Skippy") else _THEIRS
        low, high = (round(_LEFT + scale * each) for each in (min(found), max(found)))
        parts += [
            f'<text x="{_LEFT - 10}" y="{y + 16}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{_LEFT}" y="{y}" width="{scale * median(found):.0f}" height="22"'
            f' fill="{colour}"/>',
            f'<path d="M{low} {y + 6}v10m0 -5H{high}m0 -5v10" fill="none" stroke="{_INK}"/>',
            f'<text x="{high + 8}" y="{y + 16}">{median(found) / 1000:.1f}k</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
