"""A party between its races: its season, its news, and the daily deal among its members."""

from typing import Annotated

from msgspec import Struct

from race_server.protocol.attempts import AttemptRow, Order
from race_server.protocol.base import Reply, Request, about
from race_server.protocol.replies import Ok
from race_server.protocol.state import Kind, Sentence, Time
from race_server.protocol.subscriptions import Subscription


class SeasonRow(Struct, frozen=True):
    """A member's place in the season."""

    place: int
    player: str
    name: str
    kind: Kind
    points: int
    wins: int
    dropped: Annotated[int, about("The points of their worst results, which do not count.")]


class CurrentSeason(Struct, frozen=True):
    """What the season's rows add up. `notes` say which results count."""

    number: int
    began_at: Time
    evenings: int
    deals: int
    notes: list[Sentence]


class Champion(Struct, frozen=True):
    """A winner of a season."""

    player: str
    name: str


class PastSeason(Struct, frozen=True):
    """A season that is over. Equal points and wins share it."""

    number: int
    began_at: Time
    ended_at: Time
    champions: list[Champion]
    points: int


class NewsItem(Struct, frozen=True):
    """Something that a member has missed. `match` is the race that it tells of."""

    at: Time
    sentence: Sentence
    match: str | None


class News(Reply):
    """What happened during the asker's last time away from the party, the latest first."""

    items: list[NewsItem]


class MembersDaily(Reply):
    """Today's daily results, placed among a party's members. No row has a `match`."""

    day: str
    rows: list[AttemptRow]
    order: Order
    played: Annotated[bool, about("Whether the asker's counting attempt is used.")]


class NewSeason(Request[Ok]):
    """End the season and start the next.

    Sent by the owner or a co-host.

    It changes nothing if nobody has played in the season yet.
    """

    party: str


class PartyNews(Request[News]):
    """Ask what the asker has missed in a party.

    Sent by anyone who may read the party.

    It gives up to 12 items from the party's last 100 happenings. They tell of the time since the
    asker left, or of their last absence if they are there now. An absence of under ten minutes in
    which nothing happened does not count, so a reload keeps the news.
    """

    party: str
    subscription: Subscription = None


class PartyDaily(Request[MembersDaily]):
    """Read today's daily board of a party's members.

    Sent by anyone who may read the party.
    """

    party: str
    subscription: Subscription = None
