"""Split times in words: a racer's at each mark, and everyone's after the race."""

from clients.cli.screens.ui.words import clock, shown
from clients.sdk.club_replies import SplitTimes

_NAME_WIDTH = 14


def latest_split(splits: SplitTimes, own: str) -> str:
    """Against the best-placed rival who has got as far, and the player's own best."""
    you = next((row for row in splits.players if row.player == own), None)
    if not (you and you.times):
        return ""
    times, mark = you.times, len(you.times) - 1
    rivals = [row for row in splits.players if row.player != own]
    parts = [f"{you.marks[mark]} home in {clock(times[mark])}"]
    if rival := next((row for row in rivals if len(row.times) > mark), None):
        parts.append(_against(times[mark] - rival.times[mark], shown(rival.name, _NAME_WIDTH)))
    elif rivals:
        parts.append("first there")
    if mark < len(splits.best):
        parts.append(_against(times[mark] - splits.best[mark], "your best"))
    return ", ".join(parts) + "."


def split_lines(splits: SplitTimes, own: str, goal: int) -> list[str]:
    """For each mark before the goal, the fastest there and how the player compares."""
    lines, handicaps = [], any(row.marks != splits.marks for row in splits.players)
    for index, mark in enumerate(splits.marks):
        there = [row for row in splits.players if len(row.times) > index]
        if there and mark < goal:
            first = min(there, key=lambda row: row.times[index])
            where = f"{mark / goal:.0%} of the goal" if handicaps else f"{mark} home"
            line = f"{where}: {shown(first.name, _NAME_WIDTH)} {clock(first.times[index])}"
            for row in there:
                if row.player == own and row is not first:
                    gap = _gap(row.times[index] - first.times[index])
                    line += f", you {clock(row.times[index])} (+{gap})"
            best = f", your best {clock(splits.best[index])}" if index < len(splits.best) else ""
            lines.append(line + best)
    return lines


def _against(gap: int, whom: str) -> str:
    return f"{_gap(abs(gap))} {'behind' if gap > 0 else 'ahead of'} {whom}"


def _gap(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.1f} s" if milliseconds < 60_000 else clock(milliseconds)
