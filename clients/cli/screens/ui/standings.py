"""Who is ahead, as two lines under a narrow board or a list beside a wide one."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from clients.cli.names import distinct_names, kind_note
from clients.cli.screens.ui import teams
from clients.cli.screens.ui.theme import BAD, FAINT, GOOD, PLAIN, QUIET, TITLE
from clients.cli.screens.ui.widgets import clickable
from clients.cli.screens.ui.words import clock, column, shown
from clients.sdk import ChatLine, Player, TeamRow
from clients.sdk.club_replies import AttemptRow, LeaderboardRow, Rival, SeriesRow
from engine.race.state import share_of
from race_server.protocol.seasons import SeasonRow

_ENDINGS = {
    "resigned": "resigned",
    "timed_out": "time up",
    "stopped": "stopped",
    "removed": "removed",
}
_FORMS = {"surging": ("▲", GOOD), "trouble": ("!", BAD), "closing": ("»", TITLE)}

Row = TypeVar("Row", bound=Player | AttemptRow | SeriesRow | SeasonRow | LeaderboardRow | Rival)


def with_distinct_names(rows: Sequence[Row]) -> list[Row]:
    """The rows, with `Ada#k3xq` for a shared name. Bots and ghosts have their labels instead."""
    names = distinct_names(rows)
    return [replace(row, name=names[row.player]) for row in rows]


def with_current_form(rows: Sequence[Player], now: float) -> list[Player]:
    return [replace(x, form=None) if x.form_until and now >= x.form_until else x for x in rows]


def labelled(row: Player | SeriesRow, width: int) -> str:
    return column(teams.badge(row.team) + row.name, width, kind_note(row))


def result(row: Player | AttemptRow) -> str:
    ended = getattr(row, "ended", None) or row.status
    return _ENDINGS.get(ended) or clock((row.time or 0) + row.penalty, tenths=True)


def cards_home(rows: Sequence[Player | AttemptRow]) -> dict[str, str]:
    """Each player's count, out of their own goal if goals differ. All are equally wide."""
    if len({row.goal for row in rows}) > 1:
        return {row.player: f"{f'{row.home}/{row.goal}':>8}" for row in rows}
    return {row.player: f"{row.home:>4}" for row in rows}


def bar(done: float, whole: float, width: int, *, own: bool = False) -> Text:
    filled = min(width, int(width * done / max(1, whole)))
    return Text.assemble(("━" * filled, TITLE if own else GOOD), ("─" * (width - filled), FAINT))


def _goal_bar(row: Player, width: int, own: bool) -> Text:
    return bar(share_of(row.home, row.goal), 1, width, own=own)


def in_view(rows: Sequence[Row], marked: str | None, room: int) -> list[Row]:
    """The leaders, and the marked player however far behind."""
    behind = [row for row in rows[room:] if row.player == marked]
    return [*rows[: room - len(behind)], *behind]


def team_of(rows: Sequence[Player | SeriesRow], player: str | None) -> int | None:
    return next((row.team for row in rows if row.player == player), None)


def strip(
    rows: Sequence[Player],
    marked: str | None,
    rank_by: str,
    width: int,
    sides: Sequence[TeamRow] = (),
) -> list[Text]:
    """Two lines. If there are teams, the `sides`, the first line is theirs."""
    first = [teams.line(sides, team_of(rows, marked), width)] if sides else []
    height, figures = 2 - len(first), _figures(rows, rank_by)
    rows = in_view(with_distinct_names(rows), marked, 2 if sides else 6)
    columns = max(1, (len(rows) + height - 1) // height)
    each = (width + 2) // columns - 2
    labels = (
        f" {row.place} {teams.badge(row.team)}{shown(row.name)}{kind_note(row)}" for row in rows
    )
    name_width = min(max(map(cell_len, labels), default=0), each - 13)
    entries = [_entry(x, x.player == marked, figures[x.player], each, name_width) for x in rows]
    return first + [Text("  ").join(entries[line::height]) for line in range(height)]


def _figures(rows: Sequence[Player], rank_by: str) -> dict[str, str]:
    homes = cards_home(rows)
    return {x.player: homes[x.player] + f" in {x.moves:<3}" * (rank_by == "moves") for x in rows}


def _entry(row: Player, marked: bool, figure: str, width: int, name_width: int) -> Text:
    name = _name(row, marked, min(name_width, max(6, width - len(figure) - 9)))
    room = max(1, width - name.cell_len - len(figure) - 1)
    progress = _state(row)
    if not progress or (row.penalty and row.status == "racing"):
        progress += " " * bool(progress)
        progress += _goal_bar(row, max(0, room - progress.cell_len), marked)
    progress.truncate(room, pad=True)
    return Text.assemble(name, _form(row), progress, figure, style=_picks(row))


def _line(row: Player, marked: bool, figure: str, width: int) -> Text:
    state = _state(row)
    name = _name(row, marked, width - state.cell_len - len(figure) - 1)
    return Text.assemble(name, _form(row), state, figure, style=_picks(row))


def side(
    rows: Sequence[Player], marked: str | None, rank_by: str, width: int, room: int
) -> list[Text]:
    lines, figures = [], _figures(rows, rank_by)
    for row in in_view(with_distinct_names(rows), marked, max(1, room // 2)):
        own = row.player == marked
        lines.append(_line(row, own, figures[row.player], width))
        lines.append(_goal_bar(row, width, own))
    return lines


def compact(
    rows: Sequence[Player], marked: str | None, total: int, width: int, room: int
) -> list[Text]:
    """A line a player, and one for each run of places that is left out."""
    lines, listed, homes = [], 0, cards_home(rows)
    if len(rows) < total or total > room:
        leaders = [row for n, row in enumerate(rows, 1) if row.place <= n or row.player == marked]
        rows = in_view(leaders, marked, max(1, room - 2))
    for row in with_distinct_names(rows):
        if row.place > listed + 1:
            lines.append(Text(f" ⋮ {row.place - listed - 1} more", QUIET))
        lines.append(_line(row, row.player == marked, homes[row.player], width))
        listed = max(listed + 1, row.place)
    return lines + [Text(f" ⋮ {total - listed} more", QUIET)] * (listed < total)


def _form(row: Player) -> Text:
    """One cell, between a name and what follows it."""
    return Text.assemble(_FORMS.get(row.form or "", " "))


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
        return Text(f"✓ {clock(row.time + row.penalty)}", GOOD)
    if row.status in _ENDINGS:
        return Text(result(row), QUIET)
    if row.penalty and row.connected:
        return Text(f"+{clock(row.penalty)}", BAD)
    return Text("away" if row.kind == "person" and not row.connected else "", BAD)


def chat_line(line: ChatLine, among: Sequence[Player]) -> Text:
    people = (row for row in among if row.kind == "person")
    name = distinct_names([*people, line])[line.player]
    return Text.assemble((f"{shown(name, 16)}: ", GOOD), shown(line.text))
