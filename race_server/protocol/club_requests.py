"""What a client can ask about the daily deal, series, ratings, quick races and profiles."""

from typing import Annotated

from msgspec import Meta

from race_server.protocol import club_replies as replies
from race_server.protocol.base import ReplyT_co, Request, about
from race_server.protocol.replies import MatchCode
from race_server.protocol.requests import Count, InMatch, Key, NextIsPublic, PlayerId


class Paged(Request[ReplyT_co], kw_only=True):
    """A request for a part of a list."""

    offset: Count = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class Daily(Paged[replies.Daily]):
    """Read the board of a UTC date such as `2026-12-25`, or today's."""

    day: str | None = None


class Archive(Paged[replies.Archive]):
    """List the days that have been played."""


class Series(Request[replies.Series]):
    """Read a series' table."""

    series: str


class NextRound(Request[MatchCode]):
    """Ask for a series' current round, which is a new one if the last has finished."""

    series: str
    public: NextIsPublic = None


class Result(InMatch[replies.Result]):
    """Ask what a finished match did to its players' ratings."""


class Leaderboard(Paged[replies.Leaderboard]):
    """Read the ratings."""


class Quick(Request[replies.Pairing]):
    """Find a public race to join."""


class Profile(Request[replies.Profile]):
    """Read a player's profile, or one's own."""

    player: PlayerId | None = None


class History(Paged[replies.History]):
    """List a player's matches, or one's own."""

    player: PlayerId | None = None


class Rename(Request[replies.Renamed]):
    """Take a new name, on this connection and on the boards."""

    name: str


class LinkCode(Request[replies.LinkCode]):
    """Make a code with which another device becomes this player."""


class Link(Request[replies.Linked]):
    """Become the player who made `code`, a link code or a recovery key, and leave all matches."""

    code: Key
    label: Annotated[str, about("What to call this device in the player's list.")] = ""
