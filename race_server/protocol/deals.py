"""A party's posted deals, which each member plays once before a deadline."""

from typing import Annotated

from msgspec import Meta, Struct

from race_server.protocol.attempts import AttemptRow, Order
from race_server.protocol.base import Reply, Request, about
from race_server.protocol.replies import MatchCode, Ok
from race_server.protocol.requests import Key, PlayerId, WithSettings
from race_server.protocol.state import May, Outcome, Settings, Time

DealId = Annotated[str, Meta(max_length=64)]


class YetToPlay(Struct, frozen=True):
    """A member whom a deal waits for."""

    player: str
    name: str
    match: Annotated[str | None, about("Their attempt, if they have one open.")]


class PostedDeal(Struct, frozen=True):
    """A deal and its ranking."""

    deal: str
    posted_at: Time
    closes_at: Time
    closed: Annotated[bool, about("True once it has counted, or has been called off.")]
    settings: Settings
    goals: Annotated[dict[str, int], about("The handicaps, by player id.")]
    commitment: Annotated[str, about("The SHA-256 of the seed.")]
    seed: Annotated[str | None, about("Null unless `may` has `record`.")]
    rows: Annotated[list[AttemptRow], about("The attempts that have ended, best first by `order`.")]
    waiting_for: Annotated[list[YetToPlay], about("The members who have yet to finish.")]
    order: Order
    outcome: Annotated[Outcome | None, about("Null until it has closed.")]
    may: Annotated[
        May,
        about(
            "`play_deal` until the viewer has finished, `cancel_deal`, and `record` if they may "
            "have the seed and the attempts' replays."
        ),
    ]


class DealPosted(Reply):
    """The id of the new deal."""

    deal: str


class PostDeal(WithSettings[DealPosted]):
    """Post a new secret deal, which each member plays once before its deadline.

    Sent by the owner or a co-host.

    A party can have five deals open, and each takes 200 players. `ranked`, `public` and `teams` are
    refused, and `grace` and `spectator_delay` have no effect. The deal takes the handicaps of the
    party's latest match, adjusted to its goal, and they are fixed from then on.
    """

    party: str
    closes_at: Annotated[Time, about("The deadline, within 90 days.")]
    goals: Annotated[
        Annotated[dict[PlayerId, int], Meta(max_length=200)] | None,
        about("Handicaps by player id, in place of the party's."),
    ] = None
    even_out: Annotated[bool, about("Set the members' goals from their pace.")] = False
    key: Key | None = None


class PlayDeal(Request[MatchCode]):
    """Get the asker's one attempt at a posted deal, to `join` and `start`.

    Sent by anyone with the party's code, who comes in as a member.

    Asking again gives the same match, also once that is over, unless its lobby closed unused. An
    attempt has the origin `posted`, the best 16 earlier attempts as ghosts, and no chat, bots,
    hints or rematch. It counts for nothing if its player is kicked before it ends.

    Until the deal's `may` has `record`, an attempt's `seed` is null, and `watch`, `record`,
    `review` and `challenge` are `forbidden`. Its own player can have an `early` review. `create`
    with `ghosts` waits for the closing, since that race would show the seed to anyone.
    """

    party: str
    deal: DealId


class CancelDeal(Request[Ok]):
    """End an open deal and its running attempts. It then counts for nothing.

    Sent by the owner or a co-host.
    """

    party: str
    deal: DealId
