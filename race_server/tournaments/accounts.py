"""Keeps a tournament in step with its people's identities: their names, bans and erasures."""

from collections.abc import Iterable, Iterator, Mapping
from weakref import WeakKeyDictionary

from engine.race import Race
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from race_server.club.identity_rows import Account
from race_server.identity.identities import Identities
from race_server.tournaments.tournament_type import TournamentAggregate


class Accounts:
    """Compares a tournament with its people's accounts. A finished one is left as it is."""

    def __init__(self, identities: Identities) -> None:
        self._identities = identities
        self._checked: WeakKeyDictionary[TournamentAggregate, object] = WeakKeyDictionary()

    def are_stale(self, aggregate: TournamentAggregate) -> bool:
        """Whether any identity has changed since the last `reports`."""
        is_open = aggregate.state is not None and not aggregate.state.finish
        return is_open and self._checked.get(aggregate) != self._identities.version()

    async def reports(
        self, aggregate: TournamentAggregate, state: Tournament, *, fresh: bool = False
    ) -> list[cmd.Report]:
        """What the tournament has yet to be told. `fresh` waits for the latest orders first."""
        if state.finish:
            return []
        if fresh:
            await self._identities.refresh()
        version = self._identities.version()
        accounts = await self._accounts_in(state)
        self._checked[aggregate] = version
        return list(_differences(state, accounts))

    async def seat_names(self, state: Tournament, races: Iterable[Race]) -> list[cmd.Report]:
        """A player who has never used `rename` has only the name that they came to a heat with."""
        if state.finish:
            return []
        accounts = (await self._accounts_in(state)).items()
        unnamed = {player for player, each in accounts if not (each.name or each.erased)}
        return [
            cmd.Rename(who.player, who.name)
            for race in races
            for who in (seat.who for seat in race.seats.values())
            if who.player in unnamed and state.names_of(who.player) - {who.name}
        ]

    async def _accounts_in(self, state: Tournament) -> dict[str, Account]:
        people = (player for player, who in state.entrants.items() if not who.level)
        return await self._identities.accounts({state.owner, *people})


def _differences(state: Tournament, accounts: Mapping[str, Account]) -> Iterator[cmd.Report]:
    owner, field = accounts[state.owner], set(state.field)
    if (barred := owner.banned or owner.erased) != state.owner_barred:
        yield cmd.BarOwner(barred)
    for player, account in accounts.items():
        if (account.banned or account.erased) and player in field:
            yield cmd.Exclude(player, account.banned)
        elif account.name and state.names_of(player) - {account.name}:
            yield cmd.Rename(player, account.name)
