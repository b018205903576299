"""The requests that put players on teams, and the teams' table of a party or a series."""

from typing import Annotated

from msgspec import Struct, UnsetType

from race_server.protocol.base import about
from race_server.protocol.replies import Ok
from race_server.protocol.requests import InMatch, PlayerId


class Team(InMatch[Ok]):
    """Go to a team.

    Sent by a player or the host, in the lobby.

    A client that does not know teams plays on the one that it is dealt.
    """

    team: Annotated[int, about("Counted from 1.")]
    player: Annotated[PlayerId | None, about("The host can send another player.")] = None


class BalanceTeams(InMatch[Ok]):
    """Share the players out evenly by recent pace.

    Sent by the host, in the lobby.
    """


class TeamTotal(Struct, frozen=True):
    """A team's row of a table. `places` has one for each race, null where it had no players."""

    place: int
    team: int
    points: int
    wins: int
    places: list[int | None]


TeamTable = Annotated[list[TeamTotal], about("Absent unless a counted race had teams.")] | UnsetType
