"""`client.parties`: the people behind one link, from race to race."""

from typing import Any

from clients.sdk.errors import Refused
from clients.sdk.following import Following
from clients.sdk.frames import Requester, ask, build
from clients.sdk.links import code_of
from clients.sdk.session import Session
from race_server.protocol import Push, deals, seasons
from race_server.protocol import party as protocol
from race_server.protocol.club_requests import NextRound


class Party(Following[protocol.PartyState]):
    """A party that this client follows. `state` stays current, also through reconnects.

    `closed` says why updates have stopped, if they have: its code is `left`, `removed`, or that of
    the refusal to let this player back in.
    """

    def __init__(self, client: Requester, session: Session, state: protocol.PartyState) -> None:
        self.code = state.party
        self.state = state
        super().__init__(client, session, lambda follow: protocol.Party(follow, party=state.party))

    async def next_match(self, *, public: bool | None = None) -> str:
        """The code of the current match, which is a new one if the last has finished."""
        return (await ask(self._client, NextRound(self.code, public))).match

    async def set_title(self, title: str) -> None:
        await ask(self._client, protocol.Title(title, party=self.code))

    async def name_cohost(self, player: str, cohost: bool = True) -> None:
        await ask(self._client, protocol.Cohost(player, cohost, party=self.code))

    async def readmit(self, player: str) -> None:
        await ask(self._client, protocol.Readmit(player, party=self.code))

    async def new_season(self) -> None:
        await ask(self._client, seasons.NewSeason(self.code))

    async def news(self) -> list[seasons.NewsItem]:
        """What happened during this player's last time away, the latest first."""
        return (await ask(self._client, seasons.PartyNews(self.code))).items

    async def daily(self) -> seasons.MembersDaily:
        return await ask(self._client, seasons.PartyDaily(self.code))

    async def overlay_code(self, *, renew: bool = False) -> str:
        """The code for an overlay's address. A new one shuts every overlay out."""
        return (await ask(self._client, protocol.Overlay(renew, party=self.code))).code

    async def post_deal(self, closes_at: int, **terms: Any) -> str:
        """The new deal's id. `terms` are a race's settings, `goals` and `even_out`."""
        request = build(deals.PostDeal, terms, party=self.code, closes_at=closes_at)
        return (await ask(self._client, request)).deal

    async def play_deal(self, deal: str) -> str:
        """The code of this player's one attempt, to join and start."""
        return (await ask(self._client, deals.PlayDeal(self.code, deal))).match

    async def cancel_deal(self, deal: str) -> None:
        await ask(self._client, deals.CancelDeal(self.code, deal))

    def pushed(self, push: Push) -> None:
        if isinstance(push, protocol.PartyChanged) and push.party == self.code:
            if push.state is None:
                self._stop(Refused("removed", "you have been removed from this party"))
            else:
                self._take(push.state)

    def _take(self, state: protocol.PartyState) -> None:
        self.state = state
        self._changes.notify()


class Parties:
    """`client.parties` finds a party."""

    def __init__(self, client: Requester, session: Session) -> None:
        self._client = client
        self._session = session

    async def get(self, code: str) -> protocol.PartyState:
        """A party as it stands now. This makes nobody a member, but joining its match then does."""
        return await ask(self._client, protocol.Party(party=code_of(code)))

    async def follow(self, code: str) -> Party:
        """Become a member, and give the `Party`. The player counts as there until its `close`."""
        state = await ask(self._client, protocol.Party(follow=True, party=code_of(code)))
        for known in self._session.listeners:
            if isinstance(known, Party) and known.code == state.party:
                return known
        return Party(self._client, self._session, state)

    async def recent(self) -> list[protocol.RecentParty]:
        return (await ask(self._client, protocol.Parties())).parties

    async def resolve(self, code: str) -> str:
        """What has this code: `match`, `party`, `series` or `tournament`."""
        return (await ask(self._client, protocol.Resolve(code_of(code)))).kind
