"""`client.club`: the daily deal, series, ratings, quick races and profiles."""

from clients.sdk.frames import Requester, ask
from clients.sdk.links import code_of
from race_server.protocol import club_replies as replies
from race_server.protocol import club_requests as requests
from race_server.protocol import identity, splits
from race_server.protocol.challenges import Challenge, ChallengeBoard
from race_server.protocol.reports import Report


class Club:
    """`client.club` asks about players and their results over time.

    A `player` is an id, and None means this client's own. The replies are the protocol's structs,
    which you can import from `clients.sdk.club_replies`.
    """

    def __init__(self, client: Requester) -> None:
        self._client = client

    async def daily(
        self, day: str | None = None, offset: int = 0, limit: int = 20
    ) -> replies.Daily:
        """The board of a day such as `2026-12-25`, or today's. Play by `create(daily=True)`."""
        return await ask(self._client, requests.Daily(day, offset=offset, limit=limit))

    async def archive(self, offset: int = 0, limit: int = 20) -> replies.Archive:
        """The days that have been played, newest first. Race an open one by `create(day=…)`."""
        return await ask(self._client, requests.Archive(offset=offset, limit=limit))

    async def series(self, code: str) -> replies.Series:
        """The table. `create(rounds=…)` gives the first round, whose `origin["ref"]` is `code`."""
        return await ask(self._client, requests.Series(code_of(code)))

    async def next_round(self, code: str) -> str:
        """The code of the series' current round, which is a new one if the last has finished."""
        return (await ask(self._client, requests.NextRound(code_of(code)))).match

    async def result(self, code: str) -> replies.Result:
        """What a finished match did to its players' ratings."""
        return await ask(self._client, requests.Result(match=code_of(code)))

    async def challenge(self, code: str, offset: int = 0, limit: int = 20) -> ChallengeBoard:
        """A finished match's players, ranked with first attempts at `create(ghosts=code)`."""
        return await ask(self._client, Challenge(code_of(code), offset=offset, limit=limit))

    async def splits(self, code: str) -> splits.SplitTimes:
        """When the players had 26, 52 and 78 cards home, and this client's best times to there."""
        return await ask(self._client, splits.Splits(match=code_of(code)))

    async def leaderboard(self, offset: int = 0, limit: int = 20) -> replies.Leaderboard:
        return await ask(self._client, requests.Leaderboard(offset=offset, limit=limit))

    async def quick(self) -> replies.Pairing:
        """Pair up for a ranked race. Join the reply's `match`."""
        return await ask(self._client, requests.Quick())

    async def profile(self, player: str | None = None) -> replies.Profile:
        return await ask(self._client, requests.Profile(player))

    async def history(
        self, player: str | None = None, offset: int = 0, limit: int = 20
    ) -> replies.History:
        return await ask(self._client, requests.History(player, offset=offset, limit=limit))

    async def report(self, player: str, reason: str = "") -> None:
        """Tell the server's operator about a profile. A match's `report` also gives them chat."""
        await ask(self._client, Report(player, reason=reason))

    async def rename(self, name: str) -> str:
        """Take a new name, and give it as the server cleaned it."""
        return (await ask(self._client, requests.Rename(name))).name

    async def link_code(self) -> replies.LinkCode:
        """A one-time code, with which another device becomes this player."""
        return await ask(self._client, requests.LinkCode())

    async def link_device(self, code: str, label: str = "") -> str:
        """Become the player who made a code or a recovery key, and give that player's name.

        `label` is this device's name in their list. Join matches after.
        """
        return (await ask(self._client, requests.Link(code, label))).name

    async def recovery_key(self) -> str:
        """A key that `link_device` takes any number of times. The one before stops working."""
        return (await ask(self._client, identity.RecoveryKey())).key

    async def devices(self) -> identity.DeviceList:
        return await ask(self._client, identity.Devices())

    async def unlink(self, device: str) -> None:
        """Send a device, or this one, back to the player that it was before, or to a new one."""
        await ask(self._client, identity.Unlink(device, (await self.profile()).player))

    async def erase(self) -> None:
        """Erase this player's name, chat and profile for good. The client becomes a new player."""
        await ask(self._client, identity.Erase((await self.profile()).player))
