"""What follows from a finished match. Projecting one twice changes nothing."""

from engine.race import Race
from race_server.records.match_log import log_name
from race_server.store import Row, Store

# The finished matches that still have their logs, by the time of the finish.
FINISHED = "finished"


async def project(store: Store, race: Race) -> None:
    finish = race.table.finish
    assert finish is not None
    await store.put(FINISHED, [Row(race.table.match, finish.at)])


async def delete_finished_before(store: Store, moment: int) -> list[str]:
    """Delete some of the matches that finished before `moment`, and give their codes."""
    codes = [row.member for row in await store.rows(FINISHED, up_to=moment)]
    for code in codes:
        await store.delete_log(log_name(code))
        await store.remove(FINISHED, [code])
    return codes
