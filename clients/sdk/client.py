"""The SDK's entry point: one player's connection to a server."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar, cast

from clients.sdk.club import Club
from clients.sdk.connection import ConnectionState
from clients.sdk.errors import SkippyError
from clients.sdk.frames import ask, ask_for_frame, build
from clients.sdk.links import LOCAL_SERVER, Link, LinkKind, code_of, server_address
from clients.sdk.live_match import LiveMatch
from clients.sdk.match import Match
from clients.sdk.observable import Observable
from clients.sdk.party import Parties
from clients.sdk.recognition import Recognition
from clients.sdk.seat import Seat
from clients.sdk.session import Session
from clients.sdk.spectator import Spectator
from clients.sdk.subscription import Subscription
from clients.sdk.tournament import Tournaments
from engine.race.settings import RankBy
from race_server.protocol import requests

_SECONDS_TO_SETTLE_ON_EXIT = 2

_LiveT = TypeVar("_LiveT", bound=LiveMatch)
_Entered = dict[str, tuple[_LiveT, Subscription]]


class Client(Observable):
    """One player's connection to a server: `async with Client(url, name="Ada") as client`.

    `url` is a server's address, or several of one deployment to try in turn. `token` is the whole
    identity: keep `client.token` to come back as the same player. A request is sent again through
    reconnects and store outages for `timeout` seconds. `clock` gives seconds from any origin.
    A program says `bot=True`, which keeps it off the boards. `ahead` changes nothing, since the
    server sends cards ahead wherever a race allows it.

    Leaving `async with` waits up to two seconds for moves that are not acknowledged yet.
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
        ahead: bool = True,
    ) -> None:
        addresses = [server_address(each) for each in ([url] if isinstance(url, str) else url)]
        if not addresses:
            raise SkippyError("no server address was given")
        hello = requests.Hello(name, token or None, bot)
        self._session = Session(list(dict.fromkeys(addresses)), hello, timeout, clock)
        self._connection = self._session.connection
        self._changes = self._session.changes
        self.club = Club(self)
        self.parties = Parties(self, self._session)
        self.recognition = Recognition(self, self._session)
        self.tournaments = Tournaments(self, self._session)
        self._seats: _Entered[Seat] = {}
        self._spectators: _Entered[Spectator] = {}

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_SETTLE_ON_EXIT):
                    for seat, _subscription in list(self._seats.values()):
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
        return self._connection.identity().player

    @property
    def token(self) -> str:
        """The secret with which to come back as this player."""
        return self._connection.identity().token

    @property
    def name(self) -> str:
        """The name as the server cleaned it."""
        return self._connection.identity().name

    def now(self) -> int:
        """Milliseconds since the epoch by the server's clock, however wrong this computer's is."""
        return self._connection.now()

    def link(self, code: str, kind: LinkKind = "match") -> Link:
        """The link to give a friend, at the address that the server wants invites to use."""
        return Link(self._connection.invite_address(), code_of(code), kind)

    async def create(self, **settings: Any) -> str:
        """Create a race and give its code. The creator is the host, and joins like anyone else."""
        return (await ask(self, build(requests.Create, settings))).match

    async def join(self, code: str) -> Seat:
        """Take a `Seat`, or take the same one back."""
        return await self._enter(Seat, self._seats, requests.Join(match=code_of(code)))

    async def watch(
        self, code: str, *, follow: Iterable[str] | None = None, offset: int = 0
    ) -> Spectator:
        """A `Spectator` of the players in `follow`, or else of a page that starts at `offset`.

        Watching the same match again changes what the same spectator follows.
        """
        if follow is None:
            entry = requests.Watch(offset=offset, match=code_of(code))
        else:
            entry = requests.Watch(list(follow), match=code_of(code))
        return await self._enter(Spectator, self._spectators, entry)

    async def look(self, code: str) -> Match:
        """A `Match` as it stands now, without entering it. It gets no updates."""
        looked = await ask(self, requests.Look(match=code_of(code)))
        return Match(self, looked.match, looked)

    async def races(self) -> list[dict[str, Any]]:
        """The public races."""
        return list((await ask_for_frame(self, requests.Races()))["races"])

    async def record(self, code: str) -> str:
        """A finished match's whole record, as JSON Lines."""
        pages = [await ask(self, requests.Record(match=code_of(code)))]
        while (cursor := pages[-1].cursor) is not None:
            pages.append(await ask(self, requests.Record(cursor, match=code_of(code))))
        return "".join(page.text for page in pages)

    async def review(
        self, code: str, player: str | None = None, *, early: bool = False
    ) -> dict[str, Any]:
        """The review of a finished match. Naming a `player` makes sure of that one's rescue.

        With `early`, a daily attempt's own player gets what gives nothing away while it is closed.
        """
        reply = await ask_for_frame(
            self, requests.Review(player or None, early, match=code_of(code))
        )
        return dict(reply["review"])

    async def keep(
        self,
        seed: str,
        runs: Sequence[dict[str, Any]],
        goal: int | None = None,
        *,
        own: bool = True,
        rank_by: RankBy = "time",
    ) -> str:
        """Store games played elsewhere as a finished match, and give its code.

        The first goes on this player's profile, unless it is not their `own`.
        """
        unchecked = cast(list[requests.KeptRun], runs)  # the server says what is wrong with one
        request = requests.Keep(seed, unchecked, goal or None, own=own, rank_by=rank_by)
        return (await ask(self, request)).match

    async def request(self, type: str, /, **fields: Any) -> dict[str, Any]:
        """Send any request, also one newer than this SDK, and give its reply. Raises `Refused`."""
        return await self._session.request(type, fields)

    async def _enter(
        self, kind: type[_LiveT], entered: _Entered[_LiveT], entry: requests.Join | requests.Watch
    ) -> _LiveT:
        code = entry.match
        if code not in entered:
            subscription = Subscription(self._session, code, on_end=lambda: entered.pop(code))
            entered[code] = kind(self, code, subscription), subscription
        match, subscription = entered[code]
        await subscription.open(entry)
        return match
