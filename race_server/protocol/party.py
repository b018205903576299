"""The requests, replies and pushes of a party: the people behind one link.

A party, `/party/CODE`, holds what outlives a match: its hosts, members, chat, lock, bans, mutes,
title and table. Its latest match is the current one. It keeps its last 100 matches and 200 chat
lines, and knows 2,000 people. Past that it forgets those who have been away longest, guests first,
and the link brings them back.

A quick race has a party without a host or an invite, and the first to ask for its rematch becomes
the owner. A kept game, an imported match and one from an older release get their party when it is
first needed. Those who are on its results then get `resync`.

## Members and guests

A player becomes a member by following the party. With an invite, they also become one by joining,
watching or chatting in an unfinished match, or by asking for the next. Reading the party, a
preview, an overlay or a finished match makes nobody a member. An invite does not work for someone
who was kicked, nor for a newcomer while the party is locked.

- The code of the party or its series is an invite. Once a connection has read the party by it, all
  the party's matches take that connection as invited.
- The code of an unfinished match that has never been public is an invite too, unless the party has
  an overlay code. Then it gives nothing.
- The code of a public match lets a guest into that match alone. If the match is made private,
  guests without a seat get `resync`, and are then refused.
- The code of a finished match shows that match. Someone who was neither in it nor in the party
  can't chat, or follow it to the next.

A guest is not told the code of the party or the series, and can follow to the next match only while
that is public. Guests hear their own lines, and those said in their match while it was public. With
a seat, they hear those of the party's other public matches too. They can speak for as long as they
could follow.

Someone whom the operator bans or erases loses their seat and membership within two seconds. An
owner's party then goes to a co-host, or else to a member, those who are there first, or else to the
next member to come.

## Hosts

A party has an owner, who can name co-hosts. If they have left, or have been away for a minute, the
next connected person stands in. Where a request is sent by "the host", any of these may send it.
Only the owner can `kick`, `mute` or `delete_lines` of another host, and a guest who stands in can
do these only to guests.

`chat`, `rematch`, `lock`, `kick`, `mute`, `delete_lines` and `hand_over` take as `match` the code
of the party or of any of its matches, finished ones too. They reach the current match before they
are answered.

## What a viewer may do

The state of a match and of a party has `may`: the requests that this viewer may send now, and that
would have effect. `may_for` has the same for requests about each other player. Offer exactly these,
and a client needs no rules of its own.

A switch, such as `lock` or `mute`, is listed when it can be turned the other way. `record` stands
for the replay and the challenge too, and `report` can name any other person shown. `handicap` and
`allow_hints` in `may` are for oneself. Moves and undos are left to the board. A rate or a count of
spectators can still refuse what is listed.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Struct

from race_server.protocol.base import Push, Reply, ReplyT_co, Request, about, one_of
from race_server.protocol.club_replies import SeriesRow
from race_server.protocol.deals import PostedDeal
from race_server.protocol.replies import Ok
from race_server.protocol.requests import InMatch, PlayerId
from race_server.protocol.seasons import CurrentSeason, PastSeason, SeasonRow
from race_server.protocol.state import May, MayFor, Outcome, Time
from race_server.protocol.subscriptions import Subscription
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
    table: Annotated[
        list[SeriesRow],
        about(
            "It adds up the current series, or else the evening, which ends after eight hours "
            "without a race."
        ),
    ]
    rounds: Annotated[int | None, about("The length of its series, if it plays those.")]
    series: Annotated[str | None, about("The code of the current series.")]
    past_series: Annotated[
        list[str],
        about("The codes of the last 20 before it, oldest first. `series` gives their tables."),
    ]
    outcome: Annotated[Outcome, about("Of the table. Only a series that is over has winners.")]
    teams: TeamTable = UNSET
    deals: Annotated[list[PostedDeal], about("The open ones and the last ten, oldest first.")]
    season: Annotated[
        list[SeasonRow],
        about(
            "The season's rows, best first. It keeps 2,000 players, and drops the lowest past that."
        ),
    ]
    current_season: CurrentSeason
    past_seasons: Annotated[list[PastSeason], about("The last 200, oldest first.")]
    may: May
    may_for: MayFor


class PartyChanged(Push, frozen=True):
    """The party changed, by anything but a chat line.

    Sent to those who follow the party.
    """

    party: str
    state: Annotated[
        PartyState | None, about("Null for someone who was kicked, banned or unlinked.")
    ]


class RecentParty(Struct, frozen=True):
    """A party that the player is a member of."""

    party: str
    title: str | None
    names: Annotated[list[str], about("Of up to five other members.")]
    members: Annotated[int, about("How many it has.")]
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
    """Read a party, by its own code or that of its series.

    Sent by anyone with the code.
    """

    follow: Annotated[
        bool | None,
        about(
            "True comes in as a member, starts the pushes and counts as being there. False stops "
            "that."
        ),
    ] = None
    unseen: Annotated[bool, about("For an overlay: only read, and be on no list.")] = False
    subscription: Subscription = None

    def __post_init__(self) -> None:
        if self.subscription is not None and self.follow is not None:
            raise ValueError("give `follow` or `subscription`, but not both")


class Parties(Request[RecentParties]):
    """List the asker's ten recent parties.

    Sent by anyone.

    Of the last 50, those with other members are picked first. Tournaments are left out.
    """

    subscription: Subscription = None


class Resolve(Request[Resolved]):
    """Ask whether a code is that of a match, a party, a series or a tournament.

    Sent by anyone.
    """

    code: str


class Title(InParty[Ok]):
    """Name the party.

    Sent by the owner or a co-host.
    """

    title: Annotated[str, about("Up to 80 characters. Empty text takes the title away.")]


class Cohost(InParty[Ok]):
    """Name a co-host.

    Sent by the owner.
    """

    player: PlayerId
    cohost: Annotated[bool, about("False dismisses them.")] = True


class Readmit(InParty[Ok]):
    """Let a kicked player back in.

    Sent by the owner or a co-host.

    A seat that was removed after the start stays removed.
    """

    player: PlayerId


class Mute(InMatch[Ok]):
    """Stop someone's new lines in the whole party.

    Sent by the host.
    """

    player: PlayerId
    muted: Annotated[bool, about("False lifts it.")] = True


class DeleteLines(InMatch[Ok]):
    """Delete all that someone has said in the party. They are told.

    Sent by the host.
    """

    player: PlayerId


class Overlay(InParty[OverlayCode]):
    """Get the overlay code of a party or a tournament.

    Sent by the owner or a co-host.
    """

    renew: Annotated[bool, about("Make a new one, which shuts every overlay out.")] = False
