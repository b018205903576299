"""Keeps a seat or a spectator in its match through reconnects."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from clients.sdk.errors import Refused
from clients.sdk.frames import (
    Frame,
    ReplyT,
    fields_of,
    read_error,
    read_reply,
    refusal,
    retry_delay,
)
from clients.sdk.observable import Changes
from clients.sdk.session import Session
from race_server.protocol import Push, Request, pushes, requests
from race_server.protocol.replies import Error, MatchState

# For how many seconds a node that has stopped answering may still act on a `join` that it holds.
UNANSWERED_JOIN_SECONDS = 60


class Callbacks(NamedTuple):
    """How a match takes the whole state, each push after it, and the end of the updates."""

    load: Callable[[MatchState], None]
    apply: Callable[[Push], None]
    stop: Callable[[], None]


class Subscription:
    """Enters a match, and enters it again whenever the state that it loaded may be out of date.

    `on_end` is called once it is closed for good, which a seat that was only replaced is not.
    """

    callbacks: Callbacks
    entry: requests.Join | requests.Watch

    def __init__(self, session: Session, code: str, on_end: Callable[[], object]) -> None:
        self.session = session
        self.changes = Changes(self.raise_if_closed)
        self.closed: Refused | None = None
        self.entered = False
        self._code = code
        self._on_end = on_end
        self._loaded = False
        self._generation = 0
        self._unanswered_joins: list[float] = []
        session.listeners.append(self)

    async def open(self, entry: requests.Join | requests.Watch) -> None:
        """Enter by this request from now on, and wait for the state."""
        self.entry, self.closed = entry, None
        self.enter()
        try:
            async with self.session.within_timeout():
                await self.changes.until(lambda: self.entered)
        except BaseException:
            if not self._loaded:
                self.close(Refused("left", "this match was never entered"))
            raise

    def enter(self) -> None:
        """Ask for the whole state."""
        self.entered = False
        self.forget_sent()
        if self.session.connected and not self.closed:
            entry: Request[MatchState] = self.entry
            self.send(entry, self._entry_answered)

    def send(self, request: Request[ReplyT], on_reply: Callable[[ReplyT | Error], None]) -> None:
        """Send once. If the socket fails first there is no reply, and the match is entered anew."""
        sent_in = self._generation

        def answered(frame: Frame | None) -> None:
            if frame is None:
                if isinstance(request, requests.Join):
                    self._unanswered_joins.append(time.monotonic())
            elif sent_in == self._generation:
                on_reply(read_error(frame) or read_reply(frame, request))
                self.changes.notify()

        self.session.connection.send({**fields_of(request), "type": request.type_name()}, answered)

    def forget_sent(self) -> None:
        """Ignore the replies to all that was sent so far, and drop what was planned for `later`."""
        self._generation += 1

    def later(self, delay: float, action: Callable[[], None]) -> None:
        """Forget what was sent, and do `action` after `delay` seconds."""
        self.forget_sent()
        planned_in = self._generation

        def act() -> None:
            if planned_in == self._generation:
                action()

        asyncio.get_running_loop().call_later(delay, act)

    def replaced_by_own_join(self) -> bool:
        """Whether a `replaced` push may come from this client's own unanswered `join`.

        A frozen node can wake, and seat the socket that the client has since given up.
        """
        recent = [
            at for at in self._unanswered_joins if time.monotonic() - at < UNANSWERED_JOIN_SECONDS
        ]
        self._unanswered_joins = recent[1:]
        return bool(recent)

    def close(self, reason: Refused) -> None:
        self.callbacks.stop()
        self.closed, self.entered = reason, False
        self.forget_sent()
        if reason.code != "replaced" and self in self.session.listeners:
            self.session.listeners.remove(self)
            self._on_end()
        self.changes.notify()

    def raise_if_closed(self) -> None:
        if self.closed:
            raise self.closed.anew()
        self.session.raise_if_closed()

    def connection_changed(self) -> None:
        self.enter()
        self.changes.notify()

    def pushed(self, push: Push) -> None:
        if self.closed or not isinstance(push, pushes.MatchPush) or push.match != self._code:
            return
        if isinstance(push, pushes.Resync):
            self.enter()
        elif self._loaded:
            self.callbacks.apply(push)
        self.changes.notify()

    def _entry_answered(self, reply: MatchState | Error) -> None:
        if isinstance(reply, MatchState):
            self.entered = self._loaded = True
            self.callbacks.load(reply)
        elif (delay := retry_delay(reply)) is not None:
            self.later(delay, self.enter)
        else:
            self.close(refusal(reply))
