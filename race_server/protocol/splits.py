"""A race's split times, which clients ask for as they pass a mark, so that no push carries them."""

from typing import Annotated

from msgspec import Struct

from race_server.protocol.base import Reply, about
from race_server.protocol.requests import InMatch
from race_server.protocol.state import Elapsed


class PlayerSplits(Struct, frozen=True):
    """When a player first had each mark's count of cards home, as far as they have come."""

    player: str
    name: str
    times: list[Elapsed]
    marks: Annotated[list[int], about("The race's marks, as the same shares of their own goal.")]


class SplitTimes(Reply):
    """The times at each mark."""

    marks: Annotated[list[int], about("26, 52 and 78 cards home, as far as the goal.")]
    players: Annotated[
        list[PlayerSplits],
        about(
            "The asker and the two best-placed others, or after the finish the first 128 others."
        ),
    ]
    best: Annotated[list[int], about("The asker's least time to each mark, in races to this goal.")]


class Splits(InMatch[SplitTimes]):
    """Read the split times of a race.

    Sent by a player at any time, and by anyone with the code after the finish.

    No push carries splits, so ask on passing a mark.
    """
