"""Runs each tournament: the work outside its log, such as making heats and taking their results."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from engine.race import Race
from engine.race import commands as race_cmd
from engine.race.settings import milliseconds
from engine.refusal import Refusal
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from race_server.club.pace import strength
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.runtime.registry import Change, is_unavailable
from race_server.solving.solver import Solver
from race_server.store import Store, StoreError
from race_server.support.clock import Clock
from race_server.support.pacing import gather_in_turns
from race_server.tournaments import heats, indexes
from race_server.tournaments.accounts import Accounts
from race_server.tournaments.interruption import Interruption
from race_server.tournaments.referee import Referee
from race_server.tournaments.tournament_type import TournamentAggregate, Tournaments, is_at_rest

Announce = Callable[[Tournament], Awaitable[None]]


async def announce_to_nobody(state: Tournament) -> None:
    """For a server without webhooks."""


@dataclass
class TournamentFollower:
    """Seeds, deals, makes and starts heats, takes their results, and reveals their deals.

    Each step follows from the state and is safe to repeat. A tournament keeps its lease until it is
    at rest, so some node always takes the next. `announce` is called at least once after each
    round, while its heats are still `to_reveal`, and after the finish.
    """

    _store: Store
    _clock: Clock
    _tournaments: Tournaments
    _matches: Matches
    _maker: heats.HeatMaker
    _solver: Solver
    _queries: ClubQueries
    _recorder: ResultRecorder
    _accounts: Accounts
    _announce: Announce

    def __post_init__(self) -> None:
        self.interruption = Interruption(self._clock)
        self._referees: WeakKeyDictionary[TournamentAggregate, Referee] = WeakKeyDictionary()
        self._set_aside: WeakKeyDictionary[TournamentAggregate, set[str]] = WeakKeyDictionary()
        self.of_tournaments = self._tournaments.follow_each(
            self._follow_tournament,
            when=lambda change: change.is_leased,
            every_second=lambda each, state: _is_under_way(state) or self._accounts.are_stale(each),
        )
        self._of_heats = self._matches.follow(self._follow_heats, when=_concerns_bracket)

    async def settled(self, code: str) -> Tournament:
        """The tournament, after a short wait for the steps that this node knows to be next."""
        await self._tournaments.open(code).ask()
        await self.catch_up(code)
        return await self._tournaments.open(code).ask()

    async def catch_up(self, code: str) -> None:
        """Waits a short time for the tournament to hear of the heats that have ended here."""
        await self._of_heats.catch_up()
        if self._accounts.are_stale(aggregate := self._tournaments.open(code)):
            self.of_tournaments.wake(aggregate)
        if self.of_tournaments.is_behind(aggregate):
            await self.of_tournaments.catch_up()

    async def _follow_heats(self, races: Mapping[MatchAggregate, Race]) -> None:
        for race in races.values():
            assert race.info.party is not None
            self.of_tournaments.wake(self._tournaments.open(race.info.party, in_use=False))

    async def _follow_tournament(self, aggregate: TournamentAggregate, state: Tournament) -> None:
        if _is_under_way(state):
            # It stays in memory, to look after the heats of nodes that die.
            aggregate.used_at = self._clock()
        if aggregate not in self._referees:
            self._referees[aggregate] = Referee(self._clock, self._matches, self.interruption)
        try:
            while reports := await self._next_step(aggregate, state):
                await aggregate.ask(*reports)
                state = await aggregate.confirmed()
        except (Refusal, StoreError) as error:
            if is_unavailable(error) or isinstance(error, StoreError):
                self._referees[aggregate].note_outage()
            raise
        if is_at_rest(state) and aggregate in self._tournaments.leased:
            await self._announce(state)
            await indexes.note_finish(self._store, state)

    async def _next_step(
        self, aggregate: TournamentAggregate, state: Tournament
    ) -> Sequence[cmd.Report]:
        """Does the next piece of work, and gives the commands that report it to the tournament."""
        done = self._set_aside.setdefault(aggregate, set())
        for code in state.set_aside - done:
            await self._void(state, code)
            done.add(code)
        if codes := tuple(sorted(state.to_reveal)):
            revealed = await gather_in_turns(self._reveal, codes)
            await self._recorder.record([race for race in revealed if race])
            await self._announce(state)
            return [cmd.Reveal(codes)]
        if about_people := await self._accounts.reports(aggregate, state):
            return about_people
        if state.phase == "running" and not state.seeded:
            careers = await (await self._queries.indexes()).careers(list(state.entrants))
            return [cmd.Seed({player: strength(x.pace) for player, x in careers.items()})]
        open_heats = state.open_heats
        if undealt := tuple(heat.number for heat in open_heats if not heat.deal):
            return [cmd.Deal(undealt, await self._solver.fresh_seed())]
        if unopened := [heat for heat in open_heats if not heat.match]:
            starts_by = self._clock() + milliseconds(state.terms.pause)
            opened = await gather_in_turns(
                lambda x: self._maker.open(state, x, starts_by), unopened
            )
            return [cmd.OpenHeats(tuple(opened))]
        referee = self._referees[aggregate]
        if reports := await referee.look_at_heats(state):
            # A ban makes a player resign, so it must reach the bracket before that result does.
            return await self._accounts.reports(aggregate, state, fresh=True) or reports
        return await self._accounts.seat_names(state, referee.held_races(state))

    async def _void(self, state: Tournament, code: str) -> None:
        """End a heat that is set aside, and void it. An organiser can't undo their own loss."""
        race = await self._matches.find_confirmed(code)
        if race and not race.info.finish:
            race = await self._matches.open(code).ask(race_cmd.End(None))
        if race and not heats.was_beaten(state.owner, race):
            await self._recorder.void(race)

    async def _reveal(self, code: str) -> Race | None:
        """Unseals a heat. If its tournament was cancelled, the heat may have to be ended first."""
        race = await self._matches.find_confirmed(code)
        if race and (race.info.policy.sealed or not race.info.finish):
            return await self._matches.open(code).ask(race_cmd.End(None), race_cmd.Unseal())
        return race


def _is_under_way(state: Tournament) -> bool:
    return state.phase != "signup" and not is_at_rest(state)


def _concerns_bracket(change: Change[Race]) -> bool:
    """Whether a heat has ended, or someone may have come to its lobby."""
    info = change.state.info
    is_heat = bool(info.party) and info.policy.is_heat
    return is_heat and (info.phase == "lobby" or has_just_finished(change))
