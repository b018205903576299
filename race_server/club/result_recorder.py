"""Takes the result of each match that finishes on this node to the ledger."""

from collections.abc import Sequence

from engine.race import Race
from race_server.club.background_job import Attempt, BackgroundJob
from race_server.club.finished import FinishedMatch, record_finished
from race_server.club.ledger import Ledger
from race_server.matches.match_type import MatchAggregate, Matches, MatchLeases
from race_server.store import Store
from race_server.support import logger


class ResultRecorder:
    """Records finished matches in batches, for as long as its `job` runs.

    A match keeps its lease until its result is recorded, so a crash only delays that.
    """

    def __init__(
        self, store: Store, ledger: Ledger, matches: Matches, held: MatchLeases, attempt: Attempt
    ) -> None:
        self.job = BackgroundJob(self._record_held, attempt)
        self._store = store
        self._ledger = ledger
        self._held = held
        matches.watchers.append(self._changed)

    async def record(self, races: Sequence[Race]) -> None:
        """Records finished races at once, for a command that must come after their results."""
        await record_finished(self._store, self._ledger, list(map(FinishedMatch.of, races)))

    async def wait_until_recorded(self) -> None:
        """Returns once the job has tried to record the matches that have finished here."""
        if self._finished():
            await self.job.wait_for_pass()

    async def _record_held(self) -> None:
        if not (races := self._finished()):
            return
        await self.record(list(races.values()))
        await self._held.release(races)
        for match, race in races.items():
            reason, players = race.table.finish and race.table.finish.reason, len(race.seats)
            logger.info("match finished", match=match.code, reason=reason, players=players)

    def _finished(self) -> dict[MatchAggregate, Race]:
        return {x: x.state for x in self._held.leased if x.state and x.state.table.finish}

    def _changed(self, match: MatchAggregate) -> None:
        if match.state and match.state.table.finish and match in self._held.leased:
            self.job.wake()
