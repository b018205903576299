"""Keeps each party and its match in hand in step, through crashes and across nodes."""

from weakref import WeakKeyDictionary

from engine.party import Party
from engine.party.commands import Arrive, CloseMatch, Command, Depart
from engine.party.table import scores
from engine.race import Race
from engine.refusal import Refusal
from race_server.matches.match_type import MatchAggregate, Matches
from race_server.parties import indexes
from race_server.parties.consequences import consequences
from race_server.parties.party_type import Parties, PartyAggregate, is_at_rest
from race_server.runtime.background_job import Attempt, BackgroundJob
from race_server.runtime.lease_renewer import LeaseRenewer
from race_server.runtime.presence import Presence
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.pacing import gather_in_turns, in_slices


class PartyFollower:
    """Takes a party's hosts, lock and bans to its match, and that match's result to the party.

    A handler calls `settle` before it replies. The `job` does the same after any change to either
    log, and a party keeps its lease until it is at rest, so a crash between the two only delays it.
    """

    def __init__(
        self,
        store: Store,
        clock: Clock,
        parties: Parties,
        matches: Matches,
        presence: Presence,
        attempt: Attempt,
    ) -> None:
        self.job = BackgroundJob(self._follow_changes, attempt)
        self.held = LeaseRenewer(parties, indexes.party_leases(store), clock, is_at_rest)
        self._store = store
        self._parties = parties
        self._matches = matches
        self._presence = presence
        self._changed: set[str] = set()
        self._noted_at: WeakKeyDictionary[PartyAggregate, tuple[int, str | None]] = (
            WeakKeyDictionary()
        )
        parties.watchers.append(lambda party: self._wake(party.code))
        matches.watchers.append(self._match_changed)

    async def settle(self, code: str) -> Party:
        """The party, once it and its match in hand agree."""
        party = await self._parties.open(code).ask()
        if party.closed or party.match is None:
            return party
        return await self._bring_into_line(
            party, party.match, await self._matches.find_unless_lost(party.match)
        )

    async def correct_sessions(self) -> None:
        """Keep who is connected true, after a failed write or a node's death."""
        async for aggregate in in_slices(list(self.held.leased)):
            if aggregate.state is None or not aggregate.idle:
                continue
            people = aggregate.state.people
            corrections: list[Command] = [
                Depart(player, session)
                for player, person in people.items()
                for session in person.sessions
                if not self._presence.is_alive(aggregate, session)
            ]
            corrections += [
                Arrive(player, known.name, invited=False, session=session)
                for session, player in aggregate.present.items()
                if (known := people.get(player)) and not (known.sessions or known.banned_by)
            ]
            if corrections:
                aggregate.submit(corrections)
            elif is_at_rest(aggregate.state):
                await self.held.release([aggregate])

    def _wake(self, code: str) -> None:
        self._changed.add(code)
        self.job.wake()

    def _match_changed(self, match: MatchAggregate) -> None:
        if match.state and match.state.table.party:
            self._wake(match.state.table.party)

    async def _follow_changes(self) -> None:
        codes, self._changed = self._changed, set()
        await gather_in_turns(self._follow, codes)

    async def _follow(self, code: str) -> None:
        """Works from what is in memory, since each later change brings another pass."""
        aggregate = self._parties.open(code, in_use=False)
        try:
            party = await aggregate.confirmed()
            if party.match and not party.closed:
                held = self._matches.held(party.match)
                race = (held and held.state) or await self._matches.find_unless_lost(party.match)
                await self._bring_into_line(await aggregate.confirmed(), party.match, race)
            await self._note_use(aggregate)
        except Refusal as refusal:
            if refusal.code == "unavailable":
                self._changed.add(code)
        except BaseException:
            self._changed.add(code)
            raise

    async def _bring_into_line(self, party: Party, code: str, race: Race | None) -> Party:
        if race and race.table.finish:
            race = await self._matches.find_confirmed(code)
        if race and not race.table.finish:
            if commands := consequences(party, race):
                try:
                    await self._matches.open(code).ask(*commands)
                except Refusal as refusal:
                    # Any other means that the match has moved on, which brings another pass.
                    if refusal.code == "unavailable":
                        raise
            return party
        closing = CloseMatch(code, scores(race) if race else ())
        return await self._parties.open(party.code).ask(closing)

    async def _note_use(self, aggregate: PartyAggregate) -> None:
        party, head = aggregate.state, aggregate.head
        stretch = head.length // indexes.SNAPSHOT_EVERY, party.match if party else None
        if party and self._noted_at.get(aggregate) != stretch:
            await indexes.note_use(self._store, party, head)
            self._noted_at[aggregate] = stretch
