"""The requests, replies and pushes of a party: the people behind one link."""

from typing import Annotated, Literal

from msgspec import UNSET, Struct

from race_server.protocol.base import Push, Reply, ReplyT_co, Request, about, one_of
from race_server.protocol.club_replies import SeriesRow
from race_server.protocol.deals import PostedDeal
from race_server.protocol.replies import Ok
from race_server.protocol.requests import InMatch, PlayerId
from race_server.protocol.seasons import CurrentSeason, PastSeason, SeasonRow
from race_server.protocol.state import May, MayFor, Outcome, Time
from race_server.protocol.teams import TeamTable


class Member(Struct, frozen=True):
    """Someone in a party. `connected` means in any of its matches, or following the party."""

    player: str
    name: str
    connected: bool
    muted: bool


class PartyState(Reply, kw_only=True):
    """A party as its members see it. Each list of people, and the table, has 200 rows at most."""

    party: str
    title: str | None
    owner: str
    cohosts: list[str]
    locked: bool
    members: Annotated[list[Member], about("The hosts, then the connected, then the latest seen.")]
    guests: Annotated[list[Member], about("Non-members who are connected or muted.")]
    removed: Annotated[list[Member], about("Those whom a host has kicked.")]
    match: Annotated[str | None, about("The current match: a lobby, a race or the last results.")]
    over: Annotated[bool, about("Whether the current match has finished.")]
    matches: Annotated[list[str], about("The last 100 that were raced, oldest first.")]
    counted: Annotated[int, about("How many of the last `matches` the table adds up.")]
    table: list[SeriesRow]
    rounds: Annotated[int | None, about("The length of its series, if it plays those.")]
    series: Annotated[str | None, about("The code of the current series.")]
    past_series: Annotated[list[str], about("The codes of the last 20 before it, oldest first.")]
    outcome: Annotated[Outcome, about("Of the table. Only a series that is over has winners.")]
    teams: TeamTable = UNSET
    deals: Annotated[list[PostedDeal], about("The open ones and the last ten, oldest first.")]
    season: Annotated[list[SeasonRow], about("Best first.")]
    current_season: CurrentSeason
    past_seasons: Annotated[list[PastSeason], about("The last 200, oldest first.")]
    may: May
    may_for: MayFor


class PartyChanged(Push, frozen=True):
    """For those who follow a party: its new `state`, which is null once they are removed."""

    party: str
    state: PartyState | None


class RecentParty(Struct, frozen=True):
    """A party that the player is a member of."""

    party: str
    title: str | None
    names: Annotated[list[str], about("Of up to five other members.")]
    members: int
    connected: Annotated[int, about("How many other members are there now.")]
    at: Annotated[Time, about("When something last happened in it.")]
    over: Annotated[bool, about("False while it has a lobby or a race.")]
    deal_due_at: Annotated[Time | None, about("The next deadline of a deal that awaits the asker.")]
    season_place: Annotated[int | None, about("The asker's, once they have points.")]
    news: Annotated[int, about("How many items `party_news` has for the asker.")]


class RecentParties(Reply):
    """Up to ten parties, the last visited first."""

    parties: list[RecentParty]


class Resolved(Reply):
    """A code in capitals, and what it is the code of."""

    code: str
    kind: Annotated[str, one_of(Literal["match", "party", "series", "tournament"])]


class OverlayCode(Reply):
    """The code for an overlay's address. It reads the party, and does not invite to it."""

    code: str


class InParty(Request[ReplyT_co], kw_only=True):
    """A request about the party with this code, or with a series of this code."""

    party: str


class Party(InParty[PartyState]):
    """Read a party. `follow` true comes in as a member and starts its pushes; false stops them."""

    follow: bool | None = None
    unseen: Annotated[bool, about("For an overlay: only read, and be on no list.")] = False


class Parties(Request[RecentParties]):
    """List this player's recent parties."""


class Resolve(Request[Resolved]):
    """Ask whether a code is a match's, a party's, a series' or a tournament's."""

    code: str


class Title(InParty[Ok]):
    """Name the party, as its owner or a co-host. Empty text takes the title away."""

    title: str


class Cohost(InParty[Ok]):
    """Name a co-host or dismiss one, as the owner."""

    player: PlayerId
    cohost: bool = True


class Readmit(InParty[Ok]):
    """Let a kicked player back in, as the owner or a co-host."""

    player: PlayerId


class Mute(InMatch[Ok]):
    """Stop someone's new lines in the whole party, as the host."""

    player: PlayerId
    muted: bool = True


class DeleteLines(InMatch[Ok]):
    """Delete all that someone has said in the party, as the host. They are told."""

    player: PlayerId


class Overlay(InParty[OverlayCode]):
    """Get the overlay code, as the owner or a co-host."""

    renew: Annotated[bool, about("Make a new one, which shuts every overlay out.")] = False
