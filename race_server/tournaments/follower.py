"""Does what each tournament's state calls for outside its log, through crashes and across nodes."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from weakref import WeakKeyDictionary

from engine.race import Race
from engine.race import commands as race_cmd
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from race_server.club.pace import strength
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.runtime.registry import Change
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.pacing import gather_in_turns, take_turn
from race_server.tournaments import heats, indexes
from race_server.tournaments.tournament_type import TournamentAggregate, Tournaments, is_at_rest

# Milliseconds between looks at the heats that this node doesn't hold, in case theirs has died.
_SWEEP = 10_000

Announce = Callable[[Tournament], Awaitable[None]]


async def announce_to_nobody(state: Tournament) -> None:
    """For a server without webhooks."""


class TournamentFollower:
    """Seeds, deals, makes heats, takes their results to the bracket, and reveals their deals.

    Each step follows from the state and is safe to repeat. A tournament keeps its lease until it is
    at rest, so some node always takes the next. `announce` is called at least once after each
    round, while its heats are still `to_reveal`, and after the finish.
    """

    def __init__(
        self,
        store: Store,
        clock: Clock,
        tournaments: Tournaments,
        matches: Matches,
        maker: heats.HeatMaker,
        solver: Solver,
        queries: ClubQueries,
        recorder: ResultRecorder,
        announce: Announce,
    ) -> None:
        self._store = store
        self._clock = clock
        self._tournaments = tournaments
        self._matches = matches
        self._maker = maker
        self._solver = solver
        self._queries = queries
        self._recorder = recorder
        self._announce = announce
        self._swept_at: WeakKeyDictionary[TournamentAggregate, int] = WeakKeyDictionary()
        self._set_aside: WeakKeyDictionary[TournamentAggregate, set[str]] = WeakKeyDictionary()
        self.of_tournaments = tournaments.follow_each(
            self._follow_tournament,
            when=lambda change: change.is_leased,
            every_second=lambda _, state: _is_under_way(state),
        )
        self._of_heats = matches.follow(self._follow_heats, when=_is_end_of_heat)

    async def settled(self, code: str) -> Tournament:
        """The tournament, after a short wait for the steps that this node knows to be next."""
        await self._tournaments.open(code).ask()
        await self._of_heats.catch_up()
        if self.of_tournaments.is_behind(self._tournaments.open(code)):
            await self.of_tournaments.catch_up()
        return await self._tournaments.open(code).ask()

    async def _follow_heats(self, races: Mapping[MatchAggregate, Race]) -> None:
        for race in races.values():
            assert race.table.party is not None
            self.of_tournaments.wake(self._tournaments.open(race.table.party, in_use=False))

    async def _follow_tournament(self, aggregate: TournamentAggregate, state: Tournament) -> None:
        if _is_under_way(state):
            # It stays in memory, to look after the heats of nodes that die.
            aggregate.used_at = self._clock()
        while reports := await self._next_step(aggregate, state):
            await aggregate.ask(*reports)
            state = await aggregate.confirmed()
        if is_at_rest(state) and aggregate in self._tournaments.leased:
            await self._announce(state)
            await indexes.note_finish(self._store, state)

    async def _next_step(
        self, aggregate: TournamentAggregate, state: Tournament
    ) -> Sequence[cmd.Report]:
        """Take one step, and give what the tournament is to be told of it."""
        done = self._set_aside.setdefault(aggregate, set())
        for code in state.set_aside - done:
            await self._void(state, code)
            done.add(code)
        if codes := tuple(sorted(state.to_reveal)):
            revealed = await gather_in_turns(self._reveal, codes)
            await self._recorder.record([race for race in revealed if race])
            await self._announce(state)
            return [cmd.Reveal(codes)]
        if state.phase == "running" and not state.seeded:
            careers = await (await self._queries.indexes()).careers(list(state.entrants))
            return [cmd.Seed({player: strength(x.pace) for player, x in careers.items()})]
        in_hand = state.heats_in_hand
        if undealt := tuple(heat.number for heat in in_hand if not heat.deal):
            return [cmd.Deal(undealt, await self._solver.fresh_seed())]
        if unopened := [heat for heat in in_hand if not heat.match]:
            opened = await gather_in_turns(lambda heat: self._maker.open(state, heat), unopened)
            return [cmd.OpenHeats(tuple(opened))]
        return await self._results(aggregate, state)

    async def _void(self, state: Tournament, code: str) -> None:
        """End a heat that is set aside, and void it. An organiser can't undo their own loss."""
        race = await self._matches.find_confirmed(code)
        if race and not race.table.finish:
            race = await self._matches.open(code).ask(race_cmd.End(heats.NO_HOST))
        if race and not heats.was_beaten(state.owner, race):
            await self._recorder.void(race)

    async def _results(self, aggregate: TournamentAggregate, state: Tournament) -> list[cmd.Report]:
        """Each node reports the heats that it holds, and only now and then looks at the rest."""
        now, results = self._clock(), list[cmd.Report]()
        if sweeps := now >= self._swept_at.get(aggregate, 0) + _SWEEP:
            self._swept_at[aggregate] = now
        for heat in state.heats_in_hand:
            await take_turn()
            assert heat.match is not None
            race = self._held(heat.match)
            if race is None and not sweeps and state.gone.isdisjoint(heat.players):
                continue
            race = race or await self._matches.find_unless_lost(heat.match)
            if race and not race.table.finish and (commands := heats.forfeits(state, race)):
                race = await self._matches.open(heat.match).ask(*commands)
            if race and race.table.finish:
                race = await self._matches.find_confirmed(heat.match)
            if race is None or race.table.finish:
                results.append(heats.result(heat.match, race))
        return results

    async def _reveal(self, code: str) -> Race | None:
        """One that is still going is of a tournament that was cancelled."""
        race = await self._matches.find_confirmed(code)
        if race and (race.table.policy.sealed or not race.table.finish):
            return await self._matches.open(code).ask(
                race_cmd.End(heats.NO_HOST), race_cmd.Unseal()
            )
        return race

    def _held(self, code: str) -> Race | None:
        match = self._matches.held(code)
        return match.state if match and not match.damage else None


def _is_under_way(state: Tournament) -> bool:
    return state.phase != "signup" and not is_at_rest(state)


def _is_end_of_heat(change: Change[Race]) -> bool:
    table = change.state.table
    return bool(table.party) and table.policy.is_heat and has_just_finished(change)
