"""What follows from a finished match. Projecting one twice changes nothing."""

from collections.abc import Sequence

from engine.race import Race
from engine.race.view import daily_opens_at
from race_server.club.entries import result_of
from race_server.club.ledger import Ledger
from race_server.persistence.match_log import log_name
from race_server.store import Row, Store

# The finished matches that still have their logs, by when retention starts to count.
FINISHED = "finished"


async def project(store: Store, ledger: Ledger, races: Sequence[Race]) -> None:
    if results := [result for race in races if (result := result_of(race))]:
        await ledger.add(sorted(results, key=lambda result: result.at))
    await store.put(FINISHED, list(map(finished_row, races)))


def finished_row(race: Race) -> Row:
    table = race.table
    assert table.finish is not None
    if table.imported:
        return Row(table.match, race.at)
    if table.origin.kind == "daily":
        return Row(table.match, daily_opens_at(table.created_at))
    return Row(table.match, table.finish.at)


async def delete_finished_before(store: Store, moment: int) -> list[str]:
    """Delete some of the matches that finished before `moment`, and give their codes."""
    codes = [row.member for row in await store.rows(FINISHED, up_to=moment)]
    for code in codes:
        await store.delete_log(log_name(code))
        await store.remove(FINISHED, [code])
    return codes
