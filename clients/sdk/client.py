"""The way in: one player's connection to a server."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import Any, Self

from clients.sdk.club import Club
from clients.sdk.connection import Connection, ConnectionState, Frame, refusal, retry_delay
from clients.sdk.errors import SkippyError, Unreachable
from clients.sdk.links import LOCAL_SERVER, Link, server_address
from clients.sdk.match import Match
from clients.sdk.observable import Observable
from clients.sdk.seat import Seat
from clients.sdk.spectator import Spectator

# These would take effect twice if they were sent again without a key.
_KEYED = frozenset({"create", "chat", "add_bot", "keep"})
_SECONDS_TO_SETTLE_ON_EXIT = 2


class Client(Observable):
    """Use as `async with Client(url, name="Ada") as client`.

    `url` is a server's address, or several of one deployment to try in turn. `token` is the whole
    identity: keep `client.token` to come back as the same player. A request is sent again through
    reconnects and store outages for `timeout` seconds. `clock` gives seconds from any origin.
    """

    def __init__(
        self,
        url: str | Sequence[str] = LOCAL_SERVER,
        *,
        name: str = "Player",
        token: str | None = None,
        bot: bool = False,
        timeout: float | None = 30,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        addresses = [server_address(each) for each in ([url] if isinstance(url, str) else url)]
        if not addresses:
            raise SkippyError("no server address was given")
        hello = {"name": name, "bot": bot} | ({"token": token} if token else {})
        self._connection = Connection(list(dict.fromkeys(addresses)), hello, clock, self)
        self.club = Club(self)
        self._timeout = timeout
        self._seats: dict[str, Seat] = {}
        self._spectators: dict[str, Spectator] = {}

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_SETTLE_ON_EXIT):
                    for seat in list(self._seats.values()):
                        await seat.settled()
        finally:
            await self._connection.close()

    @property
    def state(self) -> ConnectionState:
        """`connecting`, `connected`, `reconnecting` or `closed`."""
        return self._connection.state

    @property
    def player(self) -> str:
        """This player's public id."""
        return str(self._connection.welcome["player"])

    @property
    def token(self) -> str:
        return str(self._connection.welcome["token"])

    @property
    def name(self) -> str:
        """The name as the server cleaned it."""
        return str(self._connection.welcome["name"])

    def now(self) -> int:
        """Milliseconds since the epoch by the server's clock, however wrong this computer's is."""
        return self._connection.now()

    def link(self, code: str) -> Link:
        """The link to give a friend."""
        server = self._connection.welcome.get("url") or self._connection.address
        return Link(server, _code_of(code))

    async def create(self, **settings: Any) -> str:
        """Create a race and give its code. The creator is the host, and joins like anyone else."""
        return str((await self.request("create", **settings))["match"])

    async def join(self, code: str) -> Seat:
        """Take a seat, or take it back. Here and below, a link will do for a code."""
        code = _code_of(code)
        seat = self._seats[code] = self._seats.get(code) or Seat(self, code)
        await seat._open()
        return seat

    async def watch(
        self, code: str, *, follow: Iterable[str] | None = None, offset: int = 0
    ) -> Spectator:
        """Follow the boards of the players in `follow`, or else of a page that starts at `offset`.

        Watching the same match again changes what the same spectator follows.
        """
        code = _code_of(code)
        spectator = self._spectators[code] = self._spectators.get(code) or Spectator(self, code)
        await spectator._follow(follow, offset)
        return spectator

    async def look(self, code: str) -> Match:
        """A match as it stands now, without entering it. It gets no updates."""
        match = Match(self, _code_of(code))
        match._load(await self.request("look", match=match.code))
        return match

    async def races(self) -> list[dict[str, Any]]:
        """The public races."""
        return list((await self.request("races"))["races"])

    async def record(self, code: str) -> str:
        """A finished match's whole record, as JSON Lines."""
        pages = [await self.request("record", match=_code_of(code))]
        while (cursor := pages[-1]["cursor"]) is not None:
            pages.append(await self.request("record", match=_code_of(code), cursor=cursor))
        return "".join(page["text"] for page in pages)

    async def review(self, code: str, player: str | None = None) -> dict[str, Any]:
        """The review of a finished match. Naming a `player` makes sure of that one's rescue."""
        fields = {"player": player} if player else {}
        return dict((await self.request("review", match=_code_of(code), **fields))["review"])

    async def keep(self, seed: str, runs: Sequence[dict[str, Any]], goal: int | None = None) -> str:
        """Store games played elsewhere as a finished match, and give its code."""
        fields = {"goal": goal} if goal else {}
        return str((await self.request("keep", seed=seed, runs=runs, **fields))["match"])

    async def request(self, type: str, /, **fields: Any) -> dict[str, Any]:
        """Send any request of the protocol and give its reply. Raises `Refused`."""
        key = {"key": secrets.token_urlsafe(12)} if type in _KEYED else {}
        request = {**key, **fields, "type": type}
        async with self._patience():
            while True:
                await self.until(lambda: self.state == "connected")
                if reply := await self._exchange(request):
                    if reply["type"] == "ok":
                        return reply
                    if (delay := retry_delay(reply)) is None:
                        raise refusal(reply)
                    await asyncio.sleep(delay)

    def _exchange(self, request: Frame) -> asyncio.Future[Frame | None]:
        answer: asyncio.Future[Frame | None] = asyncio.get_running_loop().create_future()

        def on_reply(reply: Frame | None) -> None:
            if not answer.done():
                answer.set_result(reply)

        self._connection.send(request, on_reply)
        return answer

    @contextlib.asynccontextmanager
    async def _patience(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._timeout):
                yield
        except TimeoutError:
            trouble = (
                "is too busy, or its store is away" if self.state == "connected" else "is away"
            )
            raise Unreachable(f"the server at {self._connection.address} {trouble}") from None

    def _raise_if_closed(self) -> None:
        if self.state in ("connecting", "closed"):
            raise Unreachable("the client is not open: use it inside `async with`")

    def _became(self, identity: Frame) -> None:
        self._connection.take_identity(identity)
        self._changed()

    def _connection_changed(self) -> None:
        for match in (*self._seats.values(), *self._spectators.values()):
            match._connection_changed()
        self._changed()

    def _pushed(self, push: Frame) -> None:
        for matches in (self._seats, self._spectators):
            if match := matches.get(push.get("match", "")):
                match._pushed(push)

    def _forget(self, match: Match) -> None:
        for matches in (self._seats, self._spectators):
            if matches.get(match.code) is match:
                del matches[match.code]


def _code_of(code_or_link: str) -> str:
    return Link.parse(code_or_link).code
