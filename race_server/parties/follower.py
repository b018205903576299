"""Keeps each party and its current match in step, through crashes and across nodes."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from engine.party import Party
from engine.party.commands import CloseMatch
from engine.party.table import scores
from engine.race import Race
from engine.refusal import Refusal
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.parties import indexes
from race_server.parties.consequences import consequences
from race_server.parties.deal_follower import DealFollower
from race_server.parties.party_type import Parties, PartyAggregate
from race_server.runtime.registry import Change, ask_all, is_unavailable
from race_server.store import Store


class PartyFollower:
    """Takes a party's hosts, lock and bans to its match, and that match's result to the party.

    A handler calls `settle` before it replies. The followers do the same after any change to either
    log, under that log's lease, so a crash between the two logs only delays the second.
    """

    def __init__(
        self, store: Store, parties: Parties, matches: Matches, deals: DealFollower
    ) -> None:
        self._store = store
        self._parties = parties
        self._matches = matches
        self._deals = deals
        self._indexed: WeakKeyDictionary[PartyAggregate, tuple[int, int]] = WeakKeyDictionary()
        self.of_parties = parties.follow_each(
            self._follow_party,
            when=self._needs_following,
            # Chat wakes no follower, but enough of it makes a snapshot due.
            every_second=lambda party, _: self._has_outrun_indexes(party),
        )
        matches.follow(self._follow_matches, when=_concerns_party)

    async def settle(self, code: str) -> Party:
        """Brings the party into line with its current match and its deals, and gives it."""
        party = await self._deals.settle(await self._parties.open(code).ask())
        if party.closed or party.match is None:
            return party
        race = await self._matches.find_unless_lost(party.match)
        return await self._bring_into_line(party, party.match, race)

    def _needs_following(self, change: Change[Party]) -> bool:
        """Whether its current match still awaits a result, or its indexes are out of date."""
        party = self._parties.held(change.state.code)
        return not change.state.closed or bool(party and self._has_outrun_indexes(party))

    async def _follow_party(self, aggregate: PartyAggregate, party: Party) -> None:
        if party.match and not party.closed:
            held = self._matches.held(party.match)
            race = (held and held.state) or await self._matches.find_unless_lost(party.match)
            # The party may have changed while the match was loading.
            await self._bring_into_line(await aggregate.confirmed(), party.match, race)
        if self._has_outrun_indexes(aggregate):
            party, head = await aggregate.confirmed(), aggregate.head
            await indexes.note_use(self._store, party, head)
            self._indexed[aggregate] = indexes.milestone(party, head)

    def _has_outrun_indexes(self, party: PartyAggregate) -> bool:
        indexed = self._indexed.get(party, indexes.FIRST_MILESTONE)
        return party.state is not None and indexes.milestone(party.state, party.head) != indexed

    async def _follow_matches(self, races: Mapping[MatchAggregate, Race]) -> list[MatchAggregate]:
        """Puts finished matches on their parties' tables. Gives those to try again."""
        finished: dict[MatchAggregate, tuple[str, Race]] = {}
        for match, race in races.items():
            if (party := race.info.party) and race.info.finish:
                finished[match] = party, race
            elif party:
                self.of_parties.wake(self._parties.open(party, in_use=False))
        answers = await ask_all(
            (self._parties.open(party, in_use=False), [CloseMatch(match.code, scores(race))])
            for match, (party, race) in finished.items()
        )
        return [x for x, answer in zip(finished, answers, strict=True) if is_unavailable(answer)]

    async def _bring_into_line(self, party: Party, code: str, race: Race | None) -> Party:
        """Updates an unfinished match from its party, or gives the party a finished one's result.

        `race` is None if the match's log is lost. The party then closes it without scores.
        """
        if race and race.info.finish:
            race = await self._matches.find_confirmed(code)
        if race and not race.info.finish:
            if commands := consequences(party, race):
                try:
                    await self._matches.open(code).ask(*commands)
                except Refusal as refusal:
                    # Any other refusal means that the match has moved on, which wakes a follower.
                    if is_unavailable(refusal):
                        raise
            return party
        closing = CloseMatch(code, scores(race) if race else ())
        return await self._parties.open(party.code).ask(closing)


def _concerns_party(change: Change[Race]) -> bool:
    """A heat or an attempt can have a party too, but is never its current match."""
    info = change.state.info
    if not info.party or info.policy.is_heat or info.policy.solo:
        return False
    return not info.finish or has_just_finished(change)
