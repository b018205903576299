"""The standings of anything that has a code, as one flat table."""

from typing import Annotated, Literal

from msgspec import UNSET, UnsetType

from race_server.protocol.base import Reply, Request, about, one_of
from race_server.protocol.state import Outcome

Cell = bool | int | str | None


class ResultTable(Reply):
    """Standings, best first. `columns` names the fields of each row, in order."""

    code: str
    kind: Annotated[str, one_of(Literal["match", "party", "series", "tournament"])]
    columns: list[str]
    standings: Annotated[list[dict[str, Cell]], about("Empty while there is no result yet.")]
    matches: Annotated[list[str], about("Its finished matches, oldest first.")]
    csv: Annotated[str, about("The table as a file, to be saved as UTF-8.")] | UnsetType = UNSET
    outcome: Outcome | UnsetType = UNSET


class Results(Request[ResultTable]):
    """Read the standings of a match, a series, a party or a tournament, without entering it.

    Sent by anyone with the code. A locked party answers only its members.

    The columns are `place`, `player` and `name`, and then:

    - for a finished match, `kind`, `status`, `ended`, `time`, `home`, `moves`, `result`, `goal`,
      `penalty`, `match_kind`, `match_goal` and `ranked`;
    - for a series or a party, `kind`, `points`, `wins`, the place in each race as `race_1`,
      `race_2` and so on, and `result`;
    - for a finished tournament, `round`, the last one reached, and `result`.

    Where there are teams, `team` and `team_place` follow `result`.
    """

    code: str
    series: Annotated[bool, about("The first series, whose code is also its party's.")] = False
    csv: Annotated[bool, about("Add the table as CSV.")] = False
