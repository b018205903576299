"""Who is ahead, as two lines under a narrow board or a list beside a wide one."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from clients.cli.tui.ui.look import BAD, FAINT, GOOD, PLAIN, QUIET, TITLE
from clients.cli.tui.ui.widgets import clickable
from clients.cli.tui.ui.words import clock, column, shown
from clients.sdk import ChatLine, Player

STOPPED = {"resigned": "resigned", "timed_out": "time up"}


def tag(row: Player) -> str:
    """What sets a bot or a ghost apart from a person of the same name."""
    return {"bot": f"bot {row.level}", "ghost": "ghost"}.get(row.kind, "")


def labelled(row: Player, width: int) -> str:
    """A name in exactly `width` cells. The name is cut before its tag is."""
    suffix = f" ({row.kind})" if tag(row) else ""
    return column(shown(row.name, width - len(suffix)) + suffix, width)


def bar(done: float, whole: float, width: int, *, own: bool = False) -> Text:
    filled = min(width, int(width * done / max(1, whole)))
    return Text.assemble(("━" * filled, TITLE if own else GOOD), ("─" * (width - filled), FAINT))


def in_view(rows: Sequence[Player], marked: str | None, room: int) -> list[Player]:
    """The leaders, and the marked player however far behind."""
    behind = [row for row in rows[room:] if row.player == marked]
    return [*rows[: room - len(behind)], *behind]


def strip(rows: Sequence[Player], marked: str | None, goal: int, width: int) -> list[Text]:
    rows = in_view(rows, marked, 6)
    columns = max(1, (len(rows) + 1) // 2)
    each = (width + 2) // columns - 2
    entries = [_entry(row, row.player == marked, goal, each) for row in rows]
    return [Text("  ").join(entries[line::2]) for line in (0, 1)]


def _entry(row: Player, marked: bool, goal: int, width: int) -> Text:
    name = _name(row, marked, min(22, width // 2 + 2))
    room = width - name.cell_len - 5
    progress = _state(row) or bar(row.home, goal, room, own=marked)
    progress.truncate(room, pad=True)
    return Text.assemble(name, " ", progress, f"{row.home:>4}", style=_picks(row))


def side(
    rows: Sequence[Player], marked: str | None, goal: int, width: int, room: int
) -> list[Text]:
    lines = []
    for row in in_view(rows, marked, max(1, room // 2)):
        own, state = row.player == marked, _state(row)
        name = _name(row, own, width - state.cell_len - 5)
        lines.append(Text.assemble(name, " ", state, f"{row.home:>4}", style=_picks(row)))
        lines.append(bar(row.home, goal, width, own=own))
    return lines


def _picks(row: Player) -> Style:
    return clickable(f"pick({row.player!r})")


def _name(row: Player, marked: bool, width: int) -> Text:
    place = f"{'▶' if marked else ' '}{row.place} "
    return Text.assemble(
        (place, TITLE if marked else QUIET),
        (labelled(row, width - len(place)), TITLE if marked else PLAIN),
    )


def _state(row: Player) -> Text:
    if row.time is not None:
        return Text(f"✓ {clock(row.time)}", GOOD)
    if row.status in STOPPED:
        return Text(STOPPED[row.status], QUIET)
    return Text("away" if row.kind == "person" and not row.connected else "", BAD)


def chat_line(line: ChatLine) -> Text:
    return Text.assemble((f"{shown(line.name, 16)}: ", GOOD), shown(line.text))
