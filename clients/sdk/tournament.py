"""`client.tournaments`: signing up, being taken from heat to heat, and the organiser's tools."""

from collections.abc import AsyncIterator
from typing import Any

from clients.sdk.following import Following
from clients.sdk.frames import Requester, ask, build
from clients.sdk.links import code_of
from clients.sdk.session import Session
from race_server.protocol import Push
from race_server.protocol import tournament as protocol


class Tournament(Following[protocol.TournamentState]):
    """A tournament that this client follows, also through reconnects.

    `latest` stays current. It has the `phase`, the `round`, the `match` to join, a heat to `watch`,
    and the requests that this player `may` send. `state` has the bracket, which can be large, so
    only `refresh` and a reconnect renew it. `closed` says why updates have stopped.
    """

    def __init__(self, client: Requester, session: Session, state: protocol.TournamentState):
        self.code = code = state.tournament
        super().__init__(
            client, session, lambda follow: protocol.Tournament(follow, tournament=code)
        )
        self._take(state)

    async def refresh(self) -> protocol.TournamentState:
        """Read `state` again, and give it."""
        self._take(await ask(self._client, protocol.Tournament(tournament=self.code)))
        return self.state

    async def heats(self) -> AsyncIterator[str]:
        """The code of each heat that this player is to join, until the tournament has finished."""
        given: set[str | None] = {None}
        while True:
            await self.until(lambda: self.latest.match not in given or self._has_finished())
            if (code := self.latest.match) is None:
                return
            given.add(code)
            yield code

    async def finished(self) -> protocol.TournamentState:
        """Wait for the end, and give the state with its `standings`."""
        await self.until(self._has_finished)
        return await self.refresh()

    async def withdraw(self) -> None:
        await ask(self._client, protocol.Withdraw(tournament=self.code))

    async def edit(self, **terms: Any) -> None:
        """Change any of the terms that `create` takes, before the start."""
        await ask(self._client, build(protocol.EditTournament, {**terms, "tournament": self.code}))

    async def start(self) -> None:
        await ask(self._client, protocol.StartTournament(tournament=self.code))

    async def pause(self, paused: bool = True) -> None:
        await ask(self._client, protocol.PauseTournament(paused, tournament=self.code))

    async def remove(self, player: str) -> None:
        await ask(self._client, protocol.RemoveEntrant(player, tournament=self.code))

    async def add_bot(self, level: int) -> None:
        await ask(self._client, protocol.EnterBot(level, tournament=self.code))

    async def rerace(self, match: str) -> None:
        await ask(self._client, protocol.Rerace(code_of(match), tournament=self.code))

    async def cancel(self) -> None:
        await ask(self._client, protocol.CancelTournament(tournament=self.code))

    def pushed(self, push: Push) -> None:
        if isinstance(push, protocol.TournamentChanged) and push.tournament == self.code:
            self.latest = push
            self._changes.notify()

    def _take(self, state: protocol.TournamentState) -> None:
        self.state = state
        shared = set(protocol.TournamentChanged.__struct_fields__) - {"round"}
        fields = {name: getattr(state, name) for name in shared}
        self.latest = protocol.TournamentChanged(round=len(state.rounds), **fields)
        self._changes.notify()

    def _has_finished(self) -> bool:
        return self.latest.phase == "finished"


class Tournaments:
    """`client.tournaments` makes or finds a tournament."""

    def __init__(self, client: Requester, session: Session) -> None:
        self._client = client
        self._session = session

    async def create(self, title: str, **terms: Any) -> Tournament:
        """Open a sign-up, as its owner, who plays only by entering too."""
        request = build(protocol.CreateTournament, {"title": title, **terms})
        return await self.follow((await ask(self._client, request)).tournament)

    async def enter(self, code: str) -> Tournament:
        """Sign up, and give the `Tournament`, which is then followed."""
        await ask(self._client, protocol.Enter(tournament=code_of(code)))
        return await self.follow(code)

    async def get(self, code: str) -> protocol.TournamentState:
        """A tournament as it stands now."""
        return await ask(self._client, protocol.Tournament(tournament=code_of(code)))

    async def follow(self, code: str) -> Tournament:
        """Give a `Tournament` that stays current, without signing up."""
        state = await ask(self._client, protocol.Tournament(follow=True, tournament=code_of(code)))
        for known in self._session.listeners:
            if isinstance(known, Tournament) and known.code == state.tournament:
                return known
        return Tournament(self._client, self._session, state)

    async def own(self) -> list[protocol.OwnTournament]:
        """Those that this player owns or has entered."""
        return (await ask(self._client, protocol.Tournaments())).tournaments
