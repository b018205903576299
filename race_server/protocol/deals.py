"""A party's posted deals, which each member plays once before a deadline."""

from typing import Annotated

from msgspec import Meta, Struct

from race_server.protocol.base import Reply, Request, about
from race_server.protocol.club_replies import Order, Reached
from race_server.protocol.replies import MatchCode, Ok
from race_server.protocol.requests import Key, PlayerId, WithSettings
from race_server.protocol.state import Kind, May, Outcome, Penalty, Settings, Status, Time

DealId = Annotated[str, Meta(max_length=64)]


class DealRow(Struct, frozen=True):
    """An attempt that has ended. `points` is null until the deal has closed."""

    place: int
    player: str
    name: str
    kind: Kind
    match: str
    points: int | None
    status: Status
    home: int
    goal: int
    moves: int
    time: int | None
    reached: Reached
    penalty: Penalty


class YetToPlay(Struct, frozen=True):
    """A member whom a deal waits for."""

    player: str
    name: str
    match: Annotated[str | None, about("Their attempt, if they have one open.")]


class PostedDeal(Struct, frozen=True):
    """A deal and its ranking. `may` can have `play_deal`, `record` and `cancel_deal`."""

    deal: str
    posted_at: Time
    closes_at: Time
    closed: Annotated[bool, about("True once it has counted, or has been called off.")]
    settings: Settings
    goals: Annotated[dict[str, int], about("The handicaps, by player id.")]
    commitment: str
    seed: Annotated[str | None, about("Null unless `may` has `record`.")]
    rows: list[DealRow]
    waiting_for: list[YetToPlay]
    order: Order
    outcome: Annotated[Outcome | None, about("Null until it has closed.")]
    may: May


class DealPosted(Reply):
    """The id of the new deal."""

    deal: str


class PostDeal(WithSettings[DealPosted]):
    """Post a new secret deal, as the owner or a co-host. It has the party's handicaps."""

    party: str
    closes_at: Time
    goals: Annotated[
        Annotated[dict[PlayerId, int], Meta(max_length=200)] | None,
        about("Handicaps by player id, in place of the party's."),
    ] = None
    even_out: Annotated[bool, about("Set the members' goals from their pace.")] = False
    key: Key | None = None


class PlayDeal(Request[MatchCode]):
    """Get the asker's one attempt at a posted deal, to `join` and `start`."""

    party: str
    deal: DealId


class CancelDeal(Request[Ok]):
    """Call an open deal off, as the owner or a co-host. It then counts for nothing."""

    party: str
    deal: DealId
