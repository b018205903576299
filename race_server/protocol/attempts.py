"""Attempts at one deal, played at different times and ranked together.

The daily deal, a challenge and a party's posted deal all have these rows.
"""

from typing import Annotated

from msgspec import Struct

from race_server.protocol.base import Reply, about
from race_server.protocol.state import Kind, Penalty, Sentence, Status

Order = Annotated[Sentence, about("The rule by which the rows are ranked.")]


class AttemptRow(Struct, frozen=True):
    """The attempt that counts for one player. Equal results share a place."""

    place: int
    player: str
    name: str
    status: Status
    home: int
    goal: Annotated[int, about("The player's own. Only a posted deal ranks handicapped games.")]
    moves: int
    time: Annotated[int | None, about("Milliseconds to the goal, or null if it was not reached.")]
    reached: Annotated[int, about("Milliseconds to `home` cards. With `penalty`, it orders rows.")]
    penalty: Penalty = 0
    kind: Kind = "person"
    match: Annotated[
        str | None, about("The attempt. Null in a challenge, and on a day that is not yet open.")
    ] = None
    streak: Annotated[int | None, about("Days in a row, on the daily deal. Otherwise null.")] = None
    original: Annotated[bool, about("Played in the match that set a challenge.")] = False
    points: Annotated[int | None, about("What a posted deal gave, once it has closed.")] = None


class AttemptBoard(Reply):
    """A page of a deal's ranking, and where the asker stands."""

    total: int
    rows: list[AttemptRow]
    you: Annotated[AttemptRow | None, about("Null while there is an `attempt`.")]
    attempt: Annotated[
        str | None, about("The asker's attempt that counts, while it is unfinished: `join` it.")
    ]
    order: Order
