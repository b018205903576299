"""`client.parties`: the people behind one link, from race to race."""

import asyncio
from collections.abc import Callable

from clients.sdk.asking import Requester, ask
from clients.sdk.errors import Refused
from clients.sdk.frames import Frame, fields_of, read_error, read_reply, refusal, retry_delay
from clients.sdk.links import code_of
from clients.sdk.observable import Changes, Observable
from clients.sdk.session import Session
from race_server.protocol import Push
from race_server.protocol import party as protocol
from race_server.protocol.club_requests import NextRound


class Party(Observable):
    """A party that this client follows. `state` stays current, also through reconnects.

    `closed` says why updates have stopped, if they have: its code is `left`, `removed`, or that of
    the refusal to let this player back in.
    """

    def __init__(self, client: Requester, session: Session, state: protocol.PartyState) -> None:
        self.code = state.party
        self.state = state
        self.closed: Refused | None = None
        self._client = client
        self._session = session
        self._changes = Changes(self._raise_if_closed)
        session.listeners.append(self)

    async def next_match(self) -> str:
        """The code of the match in hand, which is a new one if the last has finished."""
        return (await ask(self._client, NextRound(self.code))).match

    async def set_title(self, title: str) -> None:
        await ask(self._client, protocol.Title(title, party=self.code))

    async def name_cohost(self, player: str, cohost: bool = True) -> None:
        await ask(self._client, protocol.Cohost(player, cohost, party=self.code))

    async def readmit(self, player: str) -> None:
        await ask(self._client, protocol.Readmit(player, party=self.code))

    async def close(self) -> None:
        """Stop following. The player stays a member."""
        if not self.closed:
            self._stop(Refused("left", "you have stopped following this party"))
            await ask(self._client, protocol.Party(follow=False, party=self.code))

    def connection_changed(self) -> None:
        request = protocol.Party(follow=True, party=self.code)
        if self._session.connected and not self.closed:
            frame = {**fields_of(request), "type": request.type_name()}
            self._session.connection.send(frame, self._answered(request))
        self._changes.notify()

    def pushed(self, push: Push) -> None:
        if isinstance(push, protocol.PartyChanged) and push.party == self.code:
            if push.state is None:
                self._stop(Refused("removed", "the host removed you from this party"))
            else:
                self.state = push.state
                self._changes.notify()

    def _answered(self, request: protocol.Party) -> Callable[[Frame | None], None]:
        def take(frame: Frame | None) -> None:
            if frame is None or self.closed:
                return
            if (error := read_error(frame)) is None:
                self.pushed(protocol.PartyChanged(self.code, read_reply(frame, request)))
            elif (delay := retry_delay(error)) is not None:
                asyncio.get_running_loop().call_later(delay, self.connection_changed)
            else:
                self._stop(refusal(error))

        return take

    def _stop(self, reason: Refused) -> None:
        self.closed = reason
        self._session.listeners.remove(self)
        self._changes.notify()

    def _raise_if_closed(self) -> None:
        if self.closed:
            raise Refused(self.closed.code, self.closed.message)
        self._session.raise_if_closed()


class Parties:
    """The requests that find a party. A link will do for a code."""

    def __init__(self, client: Requester, session: Session) -> None:
        self._client = client
        self._session = session

    async def get(self, code: str) -> protocol.PartyState:
        """A party as it stands now. Asking makes this player a member."""
        return await ask(self._client, protocol.Party(party=code_of(code)))

    async def follow(self, code: str) -> Party:
        """Become a member, and count as there until `close`."""
        state = await ask(self._client, protocol.Party(follow=True, party=code_of(code)))
        for known in self._session.listeners:
            if isinstance(known, Party) and known.code == state.party:
                return known
        return Party(self._client, self._session, state)

    async def recent(self) -> list[protocol.RecentParty]:
        return (await ask(self._client, protocol.Parties())).parties

    async def resolve(self, code: str) -> str:
        """What has this code: `match`, `party` or `series`."""
        return (await ask(self._client, protocol.Resolve(code_of(code)))).kind
