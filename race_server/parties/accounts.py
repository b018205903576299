"""Keeps each party in step with its people's identities: their names, bans and erasures."""

from collections.abc import Collection, Iterator, Mapping
from weakref import WeakKeyDictionary

from engine.party import Party
from engine.party.commands import Command, Expel, Rename
from race_server.club.identity_rows import Account
from race_server.identity.identities import Identities
from race_server.parties.party_type import Parties, PartyAggregate
from race_server.runtime.registry import ask_all, is_unavailable


class AccountFollower:
    """Checks a party once it is in memory, and again after any identity has changed."""

    def __init__(self, parties: Parties, identities: Identities) -> None:
        self._parties, self._identities = parties, identities
        self._checked: WeakKeyDictionary[PartyAggregate, object] = WeakKeyDictionary()
        self._follower = parties.follow(self._update, every_second=lambda x, _: self._is_stale(x))

    async def catch_up(self, code: str) -> None:
        """Updates a party before a request shows its people or picks a host among them."""
        if (party := self._parties.held(code)) and self._is_stale(party):
            self._follower.wake(party)
            await self._follower.catch_up()

    async def banned_among(self, players: Collection[str]) -> set[str]:
        return {id for id, x in (await self._identities.accounts(players)).items() if x.banned}

    def _is_stale(self, party: PartyAggregate) -> bool:
        return self._checked.get(party) != self._identities.version()

    async def _update(self, parties: Mapping[PartyAggregate, Party]) -> list[PartyAggregate]:
        version = self._identities.version()
        people = {player for party in parties.values() for player in party.people}
        accounts = await self._identities.accounts(people)
        due = {x: news for x, party in parties.items() if (news := [*_news(party, accounts)])}
        answers = zip(due, await ask_all(due.items()), strict=True)
        failed = [party for party, answer in answers if is_unavailable(answer)]
        self._checked.update(dict.fromkeys(parties.keys() - set(failed), version))
        return failed


def _news(party: Party, accounts: Mapping[str, Account]) -> Iterator[Command]:
    for player, person in party.people.items():
        if (account := accounts.get(player)) is None:
            continue
        if account.banned or account.erased:
            yield from [] if person.expelled else [Expel(player)]
        # A connection tells its party of a new name by itself.
        elif account.name not in ("", person.name) and not person.sessions:
            yield Rename(player, account.name)
