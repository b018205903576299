"""Has each match's deal solved in the background, and adds the verdict and par to its log."""

import contextlib
from collections.abc import Mapping
from weakref import WeakSet

from engine.race import Race
from engine.race.commands import RecordPar
from engine.refusal import Refusal
from race_server.matches.match_type import MatchAggregate, Matches
from race_server.solving.solver import Solver
from race_server.support.tasks import Tasks


class ParRecorder:
    """Starts each search once for a match in memory. A match does not wait for its searches."""

    def __init__(self, matches: Matches, solver: Solver, tasks: Tasks) -> None:
        self._matches = matches
        self._solver = solver
        self._tasks = tasks
        self._proving: WeakSet[MatchAggregate] = WeakSet()
        self._scoring: WeakSet[MatchAggregate] = WeakSet()
        matches.follow(self._start_searches, when=lambda change: _lacks_search(change.state))

    async def _start_searches(self, races: Mapping[MatchAggregate, Race]) -> None:
        for match, race in races.items():
            info = race.info
            if info.proven is None and match not in self._proving:
                self._proving.add(match)
                self._tasks.start(self._prove(match.code, info.deal.seed))
            if _lacks_par(race) and match not in self._scoring:
                self._scoring.add(match)
                self._tasks.start(self._score(match.code, info.deal.seed, info.settings.goal))

    async def _prove(self, code: str, seed: str) -> None:
        with contextlib.suppress(Refusal):
            proven = await self._solver.is_winnable(seed)
            await self._matches.open(code).ask(RecordPar(proven, None))

    async def _score(self, code: str, seed: str, goal: int) -> None:
        with contextlib.suppress(Refusal):
            par = await self._solver.par(seed, goal)
            await self._matches.open(code).ask(RecordPar(None, par))


def _lacks_search(race: Race) -> bool:
    return not race.info.finish and (race.info.proven is None or _lacks_par(race))


def _lacks_par(race: Race) -> bool:
    """Par waits for the start, since the host can change the goal until then."""
    return race.info.par is None and race.info.starts_at is not None
