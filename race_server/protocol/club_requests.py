"""What a client can ask about the daily deal, series, ratings, quick races and profiles.

The club is what a server keeps beyond one party: the daily deal, ratings, profiles and devices. A
match is in these replies as soon as a player hears of its finish, and on other nodes a moment
later. Names need not be unique. Where two look alike, show the first four characters of `player`,
as in `Ada#k3xq`.
"""

from typing import Annotated

from msgspec import Meta

from race_server.protocol import club_replies as replies
from race_server.protocol.base import ReplyT_co, Request, about
from race_server.protocol.replies import MatchCode
from race_server.protocol.requests import Count, InMatch, Key, NextIsPublic, PlayerId
from race_server.protocol.subscriptions import Subscription


class Paged(Request[ReplyT_co], kw_only=True):
    """A request for a part of a list."""

    offset: Annotated[Count, about("How many rows to skip.")] = 0
    limit: Annotated[int, Meta(ge=1, le=100), about("How many rows to give.")] = 20
    subscription: Subscription = None


class Daily(Paged[replies.Daily]):
    """Read a page of a day's board.

    Sent by anyone.

    `create` with `daily` plays the deal. An attempt has no other players, bots or rematch, and its
    settings are fixed. Until the day is open, `watch`, `record`, `review` and `ghosts` are
    `forbidden` on it, even to its player, who can have an `early` review.
    """

    day: Annotated[str | None, about("A UTC date, such as `2026-12-25`. Without it, today.")] = None


class Archive(Paged[replies.Archive]):
    """List the past days that have been played.

    Sent by anyone.
    """


class Series(Request[replies.Series]):
    """Read a series' table.

    Sent by anyone with its code.

    A party's first series has the party's code. A round is a match whose `origin` has the kind
    `series`, and the series' code as `ref`.
    """

    series: str
    subscription: Subscription = None


class NextRound(Request[MatchCode]):
    """Get the current round of a series, which is a new lobby if the last has finished.

    Sent by anyone with the code.

    After the final round it is `wrong_phase`. It sends the `rematch` push, as `rematch` does.
    """

    series: Annotated[str, about("The code of a series, or of a party.")]
    public: NextIsPublic = None


class Result(InMatch[replies.Result]):
    """Ask what a finished match did to its players' ratings.

    Sent by anyone with its code.
    """


class Leaderboard(Paged[replies.Leaderboard]):
    """Read a page of the settled ratings.

    Sent by anyone.
    """


class Quick(Request[replies.Pairing]):
    """Find a ranked public race to join.

    Sent by anyone.

    The match has the origin `quick`, and no host. It counts down as soon as two are in, and until
    then a player who disconnects loses the seat.
    """


class Profile(Request[replies.Profile]):
    """Read a player's career.

    Sent by anyone.
    """

    player: Annotated[
        PlayerId | None,
        about(
            "Without it, the asker. The id of a linked device that never raced gives the player "
            "that it is."
        ),
    ] = None
    subscription: Subscription = None


class History(Paged[replies.History]):
    """List a player's matches.

    Sent by anyone.
    """

    player: Annotated[PlayerId | None, about("Without it, the asker.")] = None


class Rename(Request[replies.Renamed]):
    """Take a new name: on the boards, in parties and lobbies, and on each of one's connections.

    Sent by anyone.

    Once a link has led to or from a player, `hello` gives their name, and only `rename` changes it.
    """

    name: str


class LinkCode(Request[replies.LinkCode]):
    """Make a code with which another device becomes this player.

    Sent by anyone.
    """


class Link(Request[replies.Linked]):
    """Become the player who made a link code or a recovery key, and leave all matches.

    Sent by anyone.

    A device is a token, and it keeps that token. What it played before stays with its former
    player, in whose list it is now `away`.
    """

    code: Annotated[
        Key, about("The link code or the recovery key. Case, spaces and punctuation are ignored.")
    ]
    label: Annotated[str, about("What to call this device in the player's list.")] = ""
