"""A challenge: a finished match that others race later, against its ghosts."""

from typing import Annotated

from race_server.protocol.attempts import AttemptBoard
from race_server.protocol.base import about
from race_server.protocol.club_requests import Paged
from race_server.protocol.state import RankBy


class ChallengeBoard(AttemptBoard):
    """A challenge's ranking. Games with a handicap are left out of it."""

    match: str
    goal: int
    rank_by: RankBy
    has_ghosts: Annotated[bool, about("False if nobody made a move: there is nothing to race.")]


class Challenge(Paged[ChallengeBoard]):
    """Rank a finished match's players with everyone who has raced its ghosts.

    Sent by anyone with its code, once its deal is open.
    """

    match: str
