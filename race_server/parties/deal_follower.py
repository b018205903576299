"""Takes each attempt's result to its posted deal, and unseals the attempts once that has closed."""

from collections.abc import Mapping

from engine.party import Party
from engine.party.commands import EndAttempt, RevealDeal
from engine.race import Race
from engine.race.commands import End, Unseal
from engine.race.scoring.attempts import Figures
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.parties.party_type import Parties, PartyAggregate
from race_server.runtime.registry import Change, ask_all, is_unavailable
from race_server.support.pacing import gather_in_turns


class DealFollower:
    """An attempt keeps its lease until its party has the result, and a party until it has revealed
    its deals. So a crash, or a server that is off at a deadline, only delays either.
    """

    def __init__(self, parties: Parties, matches: Matches, recorder: ResultRecorder) -> None:
        self._parties = parties
        self._matches = matches
        self._recorder = recorder
        parties.follow_each(self._follow_party, when=_has_deal_to_finish)
        matches.follow(self._follow_attempts, when=_attempt_has_ended)

    async def settle(self, party: Party, asker: str | None = None) -> Party:
        """The party with the results that this node knows of, that are due, or are the asker's."""
        wanted = [
            EndAttempt(player, deal.code, attempt.match, None)
            for deal in party.deals
            for player, attempt in deal.attempts.items()
            if attempt.is_under_way and not deal.closed
            if deal.time_is_up or player == asker or self._is_known_to_be_over(attempt.match)
        ]
        reports = [x for x in await gather_in_turns(self._report_on, wanted) if x] if wanted else []
        if reports:
            await self._parties.open(party.code).ask(*reports)
        return await self._parties.open(party.code).ask() if wanted else party

    def _is_known_to_be_over(self, code: str) -> bool:
        match = self._matches.held(code)
        return bool(match and match.state and match.state.info.finish)

    async def _report_on(self, if_lost: EndAttempt) -> EndAttempt | None:
        race = await self._matches.find_unless_lost(if_lost.match)
        if race is None:
            return if_lost
        return _report(race) if race.info.finish else None

    async def _follow_attempts(self, races: Mapping[MatchAggregate, Race]) -> list[MatchAggregate]:
        """Gives those to try again."""
        ended = {x: race for x, race in races.items() if race.info.finish}
        answers = await ask_all(
            (self._parties.open(race.info.party or "", in_use=False), [_report(race)])
            for race in ended.values()
        )
        return [x for x, answer in zip(ended, answers, strict=True) if is_unavailable(answer)]

    async def _follow_party(self, aggregate: PartyAggregate, party: Party) -> None:
        await self.settle(party)
        for deal in (await aggregate.confirmed()).deals:
            if deal.closed and not deal.revealed:
                codes = [attempt.match for attempt in deal.attempts.values()]
                races = await gather_in_turns(self._unseal, codes)
                # From now on retention and the archive may take them.
                await self._recorder.record([race for race in races if race])
                await aggregate.ask(RevealDeal(deal.code))

    async def _unseal(self, code: str) -> Race | None:
        """An attempt is still running if the deal was called off, or its player was removed."""
        if await self._matches.find_unless_lost(code) is None:
            return None
        return await self._matches.open(code).ask(End(None), Unseal())


def _report(race: Race) -> EndAttempt:
    info = race.info
    seat = race.seat_of(info.creator) if info.started else None
    attempt = info.creator, info.origin.ref or "", info.match
    if seat is None:
        return EndAttempt(*attempt, None)
    return EndAttempt(*attempt, Figures.of(seat), seat.who.kind)


def _attempt_has_ended(change: Change[Race]) -> bool:
    info = change.state.info
    return info.policy.solo and info.party is not None and has_just_finished(change)


def _has_deal_to_finish(change: Change[Party]) -> bool:
    return any(not (deal.is_open or deal.revealed) for deal in change.state.deals)
