"""The commands of a party. `player` is the one who asks.

`standing_in` says that this player is host of the current match, which the party can't know.
"""

from typing import NamedTuple

from engine.party.events import Reaction, Score
from engine.race import Settings
from engine.race.events import Handicap, Kind
from engine.race.scoring.attempts import Figures


class Arrive(NamedTuple):
    """`invited` says that the player came by a code that invites to the party."""

    player: str
    name: str
    invited: bool
    session: str | None = None
    seated: bool = False


class Depart(NamedTuple):
    player: str
    session: str


class Rename(NamedTuple):
    player: str
    name: str


class Expel(NamedTuple):
    """The server takes out a player whom the operator has banned, or who has been erased."""

    player: str


class AdmitOverlay(NamedTuple):
    """`code` is the overlay code that it has shown, or None for an invite."""

    player: str
    code: str | None


class SetOverlayCode(NamedTuple):
    """Without `renew`, a party that has a code keeps it."""

    player: str
    code: str
    renew: bool


class SetTitle(NamedTuple):
    player: str
    title: str


class NameCohost(NamedTuple):
    player: str
    other: str
    cohost: bool = True


class HandOver(NamedTuple):
    player: str
    other: str


class Lock(NamedTuple):
    player: str
    locked: bool = True
    standing_in: bool = False


class Ban(NamedTuple):
    player: str
    other: str
    banned: bool = True
    standing_in: bool = False


class Mute(NamedTuple):
    player: str
    other: str
    muted: bool = True
    standing_in: bool = False


class DeleteLines(NamedTuple):
    player: str
    other: str
    standing_in: bool = False


class Say(NamedTuple):
    player: str
    name: str
    text: str
    key: str
    match: str
    public: bool


class React(NamedTuple):
    player: str
    match: str
    reaction: Reaction
    key: str
    seated: bool


class OpenMatch(NamedTuple):
    """Make this the party's latest match, unless it has opened more than `after` by now.

    A party without hosts takes the match's `hosts`.
    """

    after: int
    match: str
    series: str | None
    settings: Settings
    bots: tuple[int, ...]
    hosts: tuple[str, ...] = ()


class CloseMatch(NamedTuple):
    match: str
    scores: tuple[Score, ...]


class PostDeal(NamedTuple):
    player: str
    deal: str
    seed: str
    settings: Settings
    goals: tuple[Handicap, ...]
    closes_at: int


class CancelDeal(NamedTuple):
    player: str
    deal: str


class OpenAttempt(NamedTuple):
    player: str
    deal: str
    match: str
    number: int


class EndAttempt(NamedTuple):
    """The server reports how a player's match went."""

    player: str
    deal: str
    match: str
    figures: Figures | None
    kind: Kind = "person"


class RevealDeal(NamedTuple):
    deal: str


class BeginSeason(NamedTuple):
    player: str


Command = (
    Arrive
    | Depart
    | Rename
    | Expel
    | AdmitOverlay
    | SetOverlayCode
    | SetTitle
    | NameCohost
    | HandOver
    | Lock
    | Ban
    | Mute
    | DeleteLines
    | Say
    | React
    | OpenMatch
    | CloseMatch
    | PostDeal
    | CancelDeal
    | OpenAttempt
    | EndAttempt
    | RevealDeal
    | BeginSeason
)
