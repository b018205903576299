"""Keeps a tournament in step with its people's identities: their names, bans and erasures."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from engine.race import Race
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from race_server.club.identity_rows import Account
from race_server.identity.identities import Identities
from race_server.tournaments.tournament_type import TournamentAggregate


class _Reading(NamedTuple):
    version: object
    accounts: dict[str, Account]


class Accounts:
    """Reads the accounts of a tournament's people once, and again after any identity changes.

    A finished tournament is left as it is, like a finished match.
    """

    def __init__(self, identities: Identities) -> None:
        self._identities = identities
        self._readings: WeakKeyDictionary[TournamentAggregate, _Reading] = WeakKeyDictionary()

    def are_stale(self, aggregate: TournamentAggregate) -> bool:
        state, reading = aggregate.state, self._readings.get(aggregate)
        if state is None or state.finish:
            return False
        return reading is None or reading.version != self._identities.version()

    async def reports(
        self, aggregate: TournamentAggregate, state: Tournament, *, fresh: bool = False
    ) -> list[cmd.Report]:
        """What the tournament has yet to be told. `fresh` waits for the latest orders first."""
        if state.finish:
            return []
        if fresh:
            await self._identities.refresh()
        version, reading = self._identities.version(), self._readings.get(aggregate)
        known = reading.accounts if reading and reading.version == version else {}
        people = (x for x, who in state.entrants.items() if not who.level)
        if unknown := {state.owner, *people} - known.keys():
            rows = await self._identities.rows(unknown)
            known |= {player: await rows.account(player) for player in unknown}
        self._readings[aggregate] = _Reading(version, known)
        return list(_differences(state, known))

    def seat_names(
        self, aggregate: TournamentAggregate, state: Tournament, races: Iterable[Race]
    ) -> list[cmd.Report]:
        """A player who has never used `rename` has only the name that they came to a heat with."""
        reading = self._readings.get(aggregate)
        accounts = reading.accounts.items() if reading else ()
        unnamed = {player for player, each in accounts if not (each.name or each.erased)}
        return [
            cmd.Rename(who.player, who.name)
            for race in races
            for who in (seat.who for seat in race.seats.values())
            if who.player in unnamed and state.names_of(who.player) - {who.name}
        ]


def _differences(state: Tournament, accounts: Mapping[str, Account]) -> Iterator[cmd.Report]:
    owner, field = accounts[state.owner], set(state.field)
    if (barred := owner.banned or owner.erased) != state.owner_barred:
        yield cmd.BarOwner(barred)
    for player, account in accounts.items():
        if (account.banned or account.erased) and player in field:
            yield cmd.Exclude(player, account.banned)
        elif account.name and state.names_of(player) - {account.name}:
            yield cmd.Rename(player, account.name)
