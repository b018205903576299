"""What can be asked of a tournament. `player` is always the one who asks."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.tournament.events import Opening


class Enter(NamedTuple):
    player: str
    name: str


class EnterBot(NamedTuple):
    player: str
    bot: str
    name: str
    level: int


class Withdraw(NamedTuple):
    player: str


class Remove(NamedTuple):
    player: str
    other: str


class Start(NamedTuple):
    player: str


class Pause(NamedTuple):
    player: str
    paused: bool = True


class Rerace(NamedTuple):
    player: str
    match: str


class Cancel(NamedTuple):
    player: str


class Seed(NamedTuple):
    """Rank the entrants by these ratings."""

    ratings: Mapping[str, float]


class Deal(NamedTuple):
    """A fresh seed for the heats with these numbers. It is ignored once they have a deal."""

    heats: tuple[int, ...]
    seed: str


class OpenHeats(NamedTuple):
    openings: tuple[Opening, ...]


class EndHeat(NamedTuple):
    """`places` has those who took part. Equal results have the same place."""

    match: str
    places: Mapping[str, int]


class RedoHeat(NamedTuple):
    """The log of this heat's match is lost or damaged, so it can have no result."""

    match: str


class Reveal(NamedTuple):
    """These matches have been unsealed."""

    matches: tuple[str, ...]


OwnersCommand = EnterBot | Remove | Start | Pause | Rerace | Cancel
# What the server finds out for the tournament: ratings, deals, matches and results.
Report = Seed | Deal | OpenHeats | EndHeat | RedoHeat | Reveal
Command = Enter | Withdraw | OwnersCommand | Report
