"""The requests of `docs/protocol-club.md`."""

from typing import Annotated

from msgspec import Meta

from race_server.protocol.requests import Count, InMatch, Key, PlayerId, Request


class Paged(Request, kw_only=True):
    offset: Count = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class Daily(Paged):
    day: str | None = None


class Archive(Paged):
    pass


class Series(Request):
    series: str


class NextRound(Series):
    pass


class Result(InMatch):
    pass


class Leaderboard(Paged):
    pass


class Quick(Request):
    pass


class Profile(Request):
    player: PlayerId | None = None


class History(Paged):
    player: PlayerId | None = None


class Rename(Request):
    name: str


class LinkCode(Request):
    pass


class Link(Request):
    code: Key
