"""`client.recognition`: getting one's player back at a tunnel's new address, and confirming it."""

from clients.sdk.errors import Refused
from clients.sdk.following import Following
from clients.sdk.frames import Requester, ask
from clients.sdk.links import code_of
from clients.sdk.session import Session
from race_server.protocol import Push
from race_server.protocol import recognition as protocol


class Recognitions(Following[protocol.RecognitionList]):
    """A visitor's `own` request, or those `waiting` for the operator. Both stay current."""

    def __init__(self, client: Requester, session: Session) -> None:
        self.own: protocol.OwnRecognition | None = None
        self.waiting: list[protocol.WaitingRecognition] = []
        super().__init__(client, session, lambda _: protocol.Recognitions())

    async def close(self) -> None:
        """Stop following."""
        if not self.closed:
            self._stop(Refused("left", "you have stopped following the requests to be recognised"))

    def pushed(self, push: Push) -> None:
        if isinstance(push, protocol.RecognitionsChanged):
            self._take(push)

    def _take(self, state: protocol.RecognitionList | protocol.RecognitionsChanged) -> None:
        self.own, self.waiting = state.own, state.waiting
        self._changes.notify()


class Recognition:
    """With `client.recognition`, a visitor through the tunnel asks, and the operator answers."""

    def __init__(self, client: Requester, session: Session) -> None:
        self._client = client
        self._session = session

    @property
    def place(self) -> str | None:
        """`tunnel` for one who may ask, `operator` for one who may answer, or else None."""
        return self._session.connection.identity().place

    async def follow(self) -> Recognitions:
        state = await ask(self._client, protocol.Recognitions())
        followed = Recognitions(self._client, self._session)
        followed.own, followed.waiting = state.own, state.waiting
        return followed

    async def absent(self, party: str) -> list[protocol.AbsentMember] | None:
        """Whom this client could say that it is. None while a lock hides them: ask by `name`."""
        return (await ask(self._client, protocol.AbsentMembers(party=code_of(party)))).members

    async def ask(
        self, party: str, *, player: str | None = None, name: str = "", label: str = ""
    ) -> None:
        """Once the operator confirms, `client.player` changes. Join matches after."""
        await ask(self._client, protocol.AskRecognition(player, name, label, party=code_of(party)))

    async def withdraw(self) -> None:
        await ask(self._client, protocol.WithdrawRecognition())

    async def confirm(self, request: str) -> None:
        await ask(self._client, protocol.Recognise(request))

    async def decline(self, *requests: str) -> None:
        await ask(self._client, protocol.DeclineRecognition(list(requests)))
