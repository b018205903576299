"""`client.club`: the daily deal, series, ratings, quick races and profiles."""

from typing import TYPE_CHECKING, TypeVar

from msgspec import convert

from clients.sdk import club_replies as replies
from clients.sdk.links import Link

if TYPE_CHECKING:
    from clients.sdk.client import Client

Reply = TypeVar("Reply")


class Club:
    """A link will do for a code. A `player` is an id, and None means this client's own."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def daily(
        self, day: str | None = None, offset: int = 0, limit: int = 20
    ) -> replies.Daily:
        """The board of a day such as `2026-12-25`, or today's. Play by `create(daily=True)`."""
        return await self._ask(replies.Daily, "daily", day=day, offset=offset, limit=limit)

    async def archive(self, offset: int = 0, limit: int = 20) -> replies.Archive:
        """The days that have been played, newest first. Race an open one by `create(day=…)`."""
        return await self._ask(replies.Archive, "archive", offset=offset, limit=limit)

    async def series(self, code: str) -> replies.Series:
        """The table. `create(rounds=…)` gives the first round, whose `origin["ref"]` is `code`."""
        return await self._ask(replies.Series, "series", series=Link.parse(code).code)

    async def next_round(self, code: str) -> str:
        """The code of the series' round in hand, which is a new one if the last has finished."""
        reply = await self._client.request("next_round", series=Link.parse(code).code)
        return str(reply["match"])

    async def result(self, code: str) -> replies.Result:
        """What a finished match did to its players' ratings."""
        return await self._ask(replies.Result, "result", match=Link.parse(code).code)

    async def leaderboard(self, offset: int = 0, limit: int = 20) -> replies.Leaderboard:
        return await self._ask(replies.Leaderboard, "leaderboard", offset=offset, limit=limit)

    async def quick(self) -> replies.Pairing:
        """The next public race, to join."""
        return await self._ask(replies.Pairing, "quick")

    async def profile(self, player: str | None = None) -> replies.Profile:
        return await self._ask(replies.Profile, "profile", player=player)

    async def history(
        self, player: str | None = None, offset: int = 0, limit: int = 20
    ) -> replies.History:
        return await self._ask(
            replies.History, "history", player=player, offset=offset, limit=limit
        )

    async def rename(self, name: str) -> str:
        """Gives the name as the server cleaned it."""
        self._client._became(await self._client.request("rename", name=name))
        return self._client.name

    async def link_code(self) -> replies.LinkCode:
        """A one-time code, with which another device becomes this player."""
        return await self._ask(replies.LinkCode, "link_code")

    async def link_device(self, code: str) -> str:
        """Become the player who made `code`, and give that player's name. Join matches after."""
        self._client._became(await self._client.request("link", code=code))
        return self._client.name

    async def _ask(self, shape: type[Reply], type: str, **fields: object) -> Reply:
        return convert(await self._client.request(type, **fields), shape)
