"""The table of attempts at one deal: the daily deal, a challenge or a posted deal."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from clients.cli.screens.ui.listing import Listing, Rows
from clients.cli.screens.ui.standings import cards_home, with_distinct_names
from clients.cli.screens.ui.theme import PLAIN, QUIET, TITLE
from clients.cli.screens.ui.words import clock, column
from clients.sdk.club_replies import AttemptBoard, AttemptRow


def attempt_table(rows: Sequence[AttemptRow], own: str | None) -> list[Text]:
    """A heading, and then a line for each row. It has the columns that its rows fill."""
    homes = cards_home(rows)
    has_streaks = any(row.streak is not None for row in rows)
    has_points = any(row.points is not None for row in rows)
    heading = f"{'':<36}{'Time':>10}{'Home':>9}{'Moves':>8}"
    lines = [Text(heading + "  Streak" * has_streaks + "  Points" * has_points, QUIET)]
    for row, time in zip(with_distinct_names(rows), _times(rows), strict=True):
        line = f"{row.place:>4}  {column(row.name, 30, ' (you)' * (row.player == own))}"
        line += f"{time:>10}{homes[row.player]:>9}{row.moves:>8}"
        line += "".join(f"{x:>8}" for x in (row.streak, row.points) if x is not None)
        lines.append(Text(line + "  set it" * row.original, TITLE if row.player == own else PLAIN))
    return lines


def _times(rows: Sequence[AttemptRow]) -> list[str]:
    """The time that ranks each row, to the millisecond where tenths would hide a difference.

    A row with only the cards that the deal put home has no time.
    """
    results = [(row.home, row.reached + row.penalty) for row in rows]
    alike = Counter((home, time // 100) for home, time in set(results))
    return [
        clock(time, tenths=True) + f"{time % 100:02}" * (alike[home, time // 100] > 1)
        if time
        else "-"
        for home, time in results
    ]


class AttemptListing(Listing[AttemptRow]):
    """A board that is too long for one page."""

    def __init__(self, board: AttemptBoard, rows: Rows[AttemptRow]) -> None:
        super().__init__(rows)
        self._own = board.you.player if board.you else None
        self.COLUMNS = attempt_table(rows.loaded[:1], None)[0].plain

    def lines(self) -> list[str]:
        return [line.plain for line in attempt_table(self.rows.loaded, self._own)[1:]]
