"""Staying in a match through reconnects: what a seat and a spectator share."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from clients.sdk.connection import Frame, refusal, retry_delay
from clients.sdk.errors import Refused
from clients.sdk.match import Match

if TYPE_CHECKING:
    from clients.sdk.client import Client


class LiveMatch(Match):
    """A match that the server keeps up to date.

    `closed` says why that has stopped: its code is `replaced`, `removed` or `left`, or that of the
    refusal to let this player back in.
    """

    def __init__(self, client: "Client", code: str) -> None:
        super().__init__(client, code)
        self.closed: Refused | None = None
        self._loaded = False
        self._entered = False
        # Replies to what was sent in an earlier round are ignored.
        self._round = 0

    @property
    def live(self) -> bool:
        """False while reconnecting or resuming, and once closed."""
        return self._entered

    def _entry_request(self) -> Frame:
        raise NotImplementedError

    async def _open(self) -> None:
        self.closed = None
        self._enter()
        try:
            async with self.client._patience():
                await self.until(lambda: self._entered)
        except BaseException:
            if not self._loaded:
                self._close(Refused("left", "this match was never entered"))
            raise

    def _enter(self) -> None:
        """Ask for the whole state, first and whenever what we hold may be out of date."""
        self._entered = False
        self._round += 1
        if self.client.state == "connected" and not self.closed:
            self._send(self._entry_request(), self._entry_answered)

    def _entry_answered(self, reply: Frame) -> None:
        if reply["type"] == "ok":
            self._entered = self._loaded = True
            self._load(reply)
        elif (delay := retry_delay(reply)) is not None:
            self._later(delay, self._enter)
        else:
            self._close(refusal(reply))

    def _send(self, request: Frame, on_reply: Callable[[Frame], None]) -> None:
        sent_in = self._round

        def answered(reply: Frame | None) -> None:
            if reply is None:
                self._unanswered(request)
            elif sent_in == self._round:
                on_reply(reply)
                self._changed()

        self.client._connection.send({**request, "match": self.code}, answered)

    def _unanswered(self, request: Frame) -> None:
        """The socket failed before the reply came. Resuming takes care of most requests."""

    def _later(self, delay: float, action: Callable[[], None]) -> None:
        """Start a new round, and do `action` after `delay` unless yet another has begun."""
        self._round += 1
        planned_in = self._round

        def act() -> None:
            if planned_in == self._round:
                action()

        asyncio.get_running_loop().call_later(delay, act)

    def _connection_changed(self) -> None:
        self._enter()
        self._changed()

    def _pushed(self, push: Frame) -> None:
        if self.closed:
            return
        if push["type"] == "resync":
            self._enter()
        elif self._loaded:
            self._apply(push)
        self._changed()

    def _close(self, reason: Refused) -> None:
        self.closed = reason
        self._entered = False
        self._round += 1
        if reason.code != "replaced":
            self.client._forget(self)
        self._changed()

    def _raise_if_closed(self) -> None:
        if self.closed:
            raise Refused(self.closed.code, self.closed.message)
        self.client._raise_if_closed()
