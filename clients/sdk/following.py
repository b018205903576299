"""Keeps a party or a tournament up to date through reconnects."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic

from clients.sdk.errors import Refused
from clients.sdk.frames import (
    Frame,
    ReplyT,
    Requester,
    ask,
    fields_of,
    read_error,
    read_reply,
    refusal,
    retry_delay,
)
from clients.sdk.observable import Changes, Observable
from clients.sdk.session import Session
from race_server.protocol import Push, Request


class Following(Observable, ABC, Generic[ReplyT]):
    """The base of `Party` and `Tournament`. `closed` says why updates have stopped, if they have.

    `read(follow)` makes the request that gives the state, and starts or stops the pushes.
    """

    def __init__(
        self, client: Requester, session: Session, read: Callable[[bool], Request[ReplyT]]
    ) -> None:
        self.closed: Refused | None = None
        self._client = client
        self._session = session
        self._read = read
        self._changes = Changes(self._raise_if_closed)
        session.listeners.append(self)

    async def close(self) -> None:
        """Stop following. The player stays a member, or entered."""
        if not self.closed:
            request = self._read(False)
            self._stop(Refused("left", f"you have stopped following this {request.type_name()}"))
            await ask(self._client, request)

    def connection_changed(self) -> None:
        if self._session.connected and not self.closed:
            request = self._read(True)
            frame = {**fields_of(request), "type": request.type_name()}
            self._session.connection.send(frame, self._answered)
        self._changes.notify()

    @abstractmethod
    def pushed(self, push: Push) -> None: ...

    @abstractmethod
    def _take(self, state: ReplyT) -> None: ...

    def _answered(self, frame: Frame | None) -> None:
        if frame is None or self.closed:
            return
        if (error := read_error(frame)) is None:
            self._take(read_reply(frame, self._read(True)))
        elif (delay := retry_delay(error)) is not None:
            asyncio.get_running_loop().call_later(delay, self.connection_changed)
        else:
            self._stop(refusal(error))

    def _stop(self, reason: Refused) -> None:
        self.closed = reason
        self._session.listeners.remove(self)
        self._changes.notify()

    def _raise_if_closed(self) -> None:
        if self.closed:
            raise self.closed.anew()
        self._session.raise_if_closed()
