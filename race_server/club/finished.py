"""Recording finished matches, in the ledger and in the index by which retention deletes them."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.race import Race
from race_server.club.entries import Result
from race_server.club.ledger import Ledger
from race_server.club.results import result_of
from race_server.matches.retention import FINISHED
from race_server.store import Row, Store

_AT_ONCE = 1_000


class FinishedMatch(NamedTuple):
    """What is recorded of a match. `result` is None for one that counts nowhere.

    A heat or an attempt at a posted deal has no `retained_from` while it is sealed. It is recorded
    again once it is open.
    """

    code: str
    retained_from: int | None
    result: Result | None

    @staticmethod
    def of(race: Race) -> "FinishedMatch":
        info = race.info
        assert info.finish is not None
        moment = info.finish.at
        if info.imported or info.origin.kind == "posted":
            moment = race.at
        if info.policy.sealed_until is not None and not info.imported:
            moment = max(moment, info.policy.sealed_until)
        # A party forgets the lobbies that went unused, and so never unseals them.
        is_kept = info.policy.is_sealed_for_round or (info.policy.sealed and info.started)
        return FinishedMatch(info.match, None if is_kept else moment, result_of(race))


async def record_finished(store: Store, ledger: Ledger, matches: Sequence[FinishedMatch]) -> None:
    """The one way for a result to enter the ledger. Recording a match twice changes nothing."""
    results = sorted((x.result for x in matches if x.result), key=lambda x: (x.at, x.match))
    for start in range(0, len(results), _AT_ONCE):
        await ledger.append(results[start : start + _AT_ONCE])
    # Only now may retention delete their logs.
    rows = [
        Row(match.code, match.retained_from) for match in matches if match.retained_from is not None
    ]
    for start in range(0, len(rows), _AT_ONCE):
        await store.put(FINISHED, rows[start : start + _AT_ONCE])
