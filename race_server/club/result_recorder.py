"""Takes the result of each match that finishes on this node to the ledger."""

import contextlib
from collections.abc import Awaitable, Callable, Sequence
from weakref import WeakSet

from engine.race import Race
from engine.refusal import Refusal
from race_server.club.entries import Moderated, ParFound
from race_server.club.finished import FinishedMatch, record_finished
from race_server.club.ledger import Ledger
from race_server.club.results import par_of, result_of
from race_server.matches.match_type import MatchAggregate, Matches, MatchLeases
from race_server.runtime.background_job import Attempt, BackgroundJob
from race_server.store import Store
from race_server.support import logger
from race_server.support.pacing import gather_in_turns, in_slices


class ResultRecorder:
    """Records finished matches in batches, for as long as its `job` runs.

    A match keeps its lease until its result is recorded, so a crash only delays that. Par that is
    found after the finish follows in an entry of its own. Other work that must not be lost to a
    crash goes in `before_release`, and must be safe to repeat.
    """

    def __init__(
        self, store: Store, ledger: Ledger, matches: Matches, held: MatchLeases, attempt: Attempt
    ) -> None:
        self.job = BackgroundJob(self._record_held, attempt)
        self.before_release: list[Callable[[Sequence[Race]], Awaitable[None]]] = []
        self._store = store
        self._ledger = ledger
        self.held = held
        self._without_par: WeakSet[MatchAggregate] = WeakSet()
        self._late_pars: list[ParFound] = []
        matches.watchers.append(self._changed)

    async def record(self, races: Sequence[Race]) -> None:
        """Records finished races at once, for a command that must come after their results."""
        finished = [FinishedMatch.of(race) async for race in in_slices(races)]
        await record_finished(self._store, self._ledger, finished)

    async def void(self, race: Race) -> None:
        """Orders a heat's result off the boards and ratings. A node's `Scrubber` does the rest."""
        if race.table.finish and result_of(race):
            await self.record([race])
            order = Moderated(race.table.finish.at, "void", race.table.match, by="organiser")
            await self._ledger.append([order])

    async def wait_until_recorded(self) -> None:
        """Returns once the job has tried to record the matches that have finished here."""
        if self._finished() or self._late_pars:
            await self.job.wait_for_pass()

    async def _record_held(self) -> None:
        if pars := self._late_pars[:]:
            await self._ledger.append(pars)
            del self._late_pars[: len(pars)]
        await gather_in_turns(_confirm, [x for x in self._finished() if not x.is_confirmed])
        races = {x: race for x, race in self._finished().items() if x.is_confirmed or x.damage}
        if not races:
            return
        await self.record(list(races.values()))
        for work in self.before_release:
            await work(list(races.values()))
        await self.held.release(races)
        async for match, race in in_slices(races.items()):
            reason, players = race.table.finish and race.table.finish.reason, len(race.seats)
            logger.info("match finished", match=match.code, reason=reason, players=players)

    def _finished(self) -> dict[MatchAggregate, Race]:
        return {x: x.state for x in self.held.leased if x.state and x.state.table.finish}

    def _changed(self, match: MatchAggregate) -> None:
        if not (match.state and match.state.table.finish):
            return
        if match.state.table.par is None:
            self._without_par.add(match)
        elif match in self._without_par and (found := par_of(match.state)):
            self._without_par.remove(match)
            self._late_pars.append(found)
        if match in self.held.leased or self._late_pars:
            self.job.wake()


async def _confirm(match: MatchAggregate) -> None:
    """After a refusal, the next pass tries again."""
    with contextlib.suppress(Refusal):
        await match.ask()
