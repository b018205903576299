"""What can be asked of a tournament. `player` is always the one who asks."""

from collections.abc import Mapping
from typing import Any, NamedTuple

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


class Edit(NamedTuple):
    """`changes` are as `Terms.changed` takes them."""

    player: str
    changes: Mapping[str, Any]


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


class End(NamedTuple):
    """The operator calls the tournament off."""


class Rename(NamedTuple):
    player: str
    name: str


class Exclude(NamedTuple):
    """This entrant has been `banned` from the server, or else erased."""

    player: str
    banned: bool


class BarOwner(NamedTuple):
    """Whether the owner is banned from the server, or erased."""

    barred: bool


class Seed(NamedTuple):
    """Rank the entrants by these ratings."""

    ratings: Mapping[str, float]


class Deal(NamedTuple):
    """A fresh seed for the heats with these numbers. It is ignored once they have a deal."""

    heats: tuple[int, ...]
    seed: str


class OpenHeats(NamedTuple):
    openings: tuple[Opening, ...]


class WaitAgain(NamedTuple):
    """Entrants were cut off, and can't be back by `missed`, when the break was to end."""

    missed: int
    at_least_until: int = 0


class StartHeats(NamedTuple):
    """The wait that lasts until `starts_by` is over. `present` counts each match's people."""

    starts_by: int
    present: Mapping[str, int]


class EndHeat(NamedTuple):
    """`places` has those who took part. Equal results have the same place.

    `starters` counts them and those who were removed in mid-race. `finishers` reached the goal.
    """

    match: str
    places: Mapping[str, int]
    starters: int = 0
    finishers: frozenset[str] = frozenset()


class RedoHeat(NamedTuple):
    """The log of this heat's match is lost or damaged, so it can have no result."""

    match: str


class Reveal(NamedTuple):
    """These matches have been unsealed."""

    matches: tuple[str, ...]


OwnersCommand = Edit | EnterBot | Remove | Start | Pause | Rerace | Cancel
# What the server finds out for the tournament.
AboutPeople = Rename | Exclude | BarOwner
AboutHeats = Seed | Deal | OpenHeats | WaitAgain | StartHeats | EndHeat | RedoHeat | Reveal
Report = AboutPeople | AboutHeats
Command = Enter | Withdraw | OwnersCommand | End | Report
