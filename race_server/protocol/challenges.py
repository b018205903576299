"""A challenge: a finished match that others race later, against its ghosts."""

from typing import Annotated

from msgspec import Struct

from race_server.protocol.base import Reply, about
from race_server.protocol.club_replies import OpenAttempt, Order, Reached
from race_server.protocol.club_requests import Paged
from race_server.protocol.state import Kind, Penalty, RankBy, Status


class ChallengeRow(Struct, frozen=True):
    """A game of the match itself, or someone's first attempt at its challenge."""

    place: int
    player: str
    name: str
    kind: Kind
    status: Status
    home: int
    moves: int
    time: int | None
    reached: Reached
    original: Annotated[bool, about("Played in the match itself, and so one of its ghosts.")]
    penalty: Penalty = 0


class ChallengeBoard(Reply):
    """A challenge's ranking. Games with a handicap are left out of it."""

    match: str
    goal: int
    rank_by: RankBy
    has_ghosts: Annotated[bool, about("False if nobody made a move: there is nothing to race.")]
    total: int
    rows: list[ChallengeRow]
    you: Annotated[ChallengeRow | None, about("Null while there is an `attempt`.")]
    attempt: OpenAttempt
    order: Order


class Challenge(Paged[ChallengeBoard]):
    """Rank a finished match's players with everyone who has raced its ghosts.

    Sent by anyone with its code, once its deal is open.
    """

    match: str
