"""Takes the result of each match that finishes on this node to the ledger."""

from collections.abc import Collection, Mapping

from engine.race import Race
from race_server.club.entries import Moderated
from race_server.club.finished import FinishedMatch, record_finished
from race_server.club.ledger import Ledger
from race_server.club.results import par_of, result_of
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.runtime.registry import Change
from race_server.store import Store
from race_server.support import logger
from race_server.support.pacing import take_turn


class ResultRecorder:
    """Records finished matches in batches.

    A match keeps its lease until its result is recorded, so a crash only delays that. Par that is
    found after the finish follows in an entry of its own.
    """

    def __init__(self, store: Store, ledger: Ledger, matches: Matches) -> None:
        self._store = store
        self._ledger = ledger
        self._followers = (
            matches.follow(self._record_finished, when=has_just_finished),
            matches.follow(self._record_par, when=_got_par_late),
        )

    async def record(self, races: Collection[Race]) -> None:
        """Records finished races at once, for a command that must come after their results."""
        finished = []
        for race in races:
            await take_turn()
            finished.append(FinishedMatch.of(race))
        await record_finished(self._store, self._ledger, finished)

    async def void(self, race: Race) -> None:
        """Orders a heat's result off the boards and ratings. A node's next scrub does the rest."""
        if race.info.finish and result_of(race):
            await self.record([race])
            order = Moderated(race.info.finish.at, "void", race.info.match, by="organiser")
            await self._ledger.append([order])

    async def wait_until_recorded(self) -> None:
        """Returns once there has been a try at recording each match that has finished here."""
        for follower in self._followers:
            await follower.catch_up(seconds=None)

    async def _record_finished(self, races: Mapping[MatchAggregate, Race]) -> None:
        finished = [race for race in races.values() if race.info.finish]
        await self.record(finished)
        for race in finished:
            await take_turn()
            reason, players = race.info.finish and race.info.finish.reason, len(race.seats)
            logger.info("match finished", match=race.info.match, reason=reason, players=players)

    async def _record_par(self, races: Mapping[MatchAggregate, Race]) -> None:
        await self._ledger.append([par for race in races.values() if (par := par_of(race))])


def _got_par_late(change: Change[Race]) -> bool:
    before, info = change.before and change.before.info, change.state.info
    return bool(before and info.finish and before.par is None and info.par is not None)
