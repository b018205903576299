"""What an operator looks up before giving an order, and afterwards."""

from engine.race import Race, catch_up
from race_server.admin.salvage import Losses, sound_ledger
from race_server.club.entries import Entry, Moderated, Result, Scrubbed
from race_server.club.entry_codec import decode
from race_server.club.results import result_of
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.reports.report_log import REPORT_LOG, Reports
from race_server.store import Store, StoreDamaged


async def unsettled_matches(store: Store, losses: Losses) -> list[Race]:
    """The matches that are running, or whose results may not be recorded yet, oldest first.

    Each has a lease, so no other log is read unless that index is damaged.
    """
    races = []
    try:
        rows = await store.rows(MATCH_LEASES, limit=2 * await store.count(MATCH_LEASES) + 1)
        codes = [row.member for row in rows]
    except StoreDamaged:
        codes = await MATCH_LOG.codes(store)
    for code in codes:
        with losses.reading(MATCH_LOG.name(code)):
            race, _ = await MATCH_LOG.load(store, code)
            races += [race] if race else []
    return sorted(races, key=lambda race: race.info.created_at)


async def unfinished_matches(store: Store, now: int, losses: Losses) -> list[Race]:
    races = (catch_up(race, now)[0] for race in await unsettled_matches(store, losses))
    return [race for race in races if not race.info.finish]


async def stored_entries(store: Store, losses: Losses) -> list[Entry]:
    """The ledger, and then the results that no node has added to it yet."""
    # In this order, so that a result that is recorded meanwhile is in one of the two.
    recent = filter(None, map(result_of, await unsettled_matches(store, losses)))
    entries = await _ledger(store, losses)
    recorded = {entry.key for entry in entries if isinstance(entry, Result)}
    return [*entries, *(result for result in recent if result.key not in recorded)]


async def all_reports(store: Store, losses: Losses) -> dict[str, Reports]:
    """All reports, by the id of the reported player."""
    found = {}
    for player in await REPORT_LOG.codes(store):
        with losses.reading(REPORT_LOG.name(player)):
            found[player] = (await REPORT_LOG.load(store, player))[0] or ()
    return found


async def erasures(store: Store, losses: Losses) -> dict[str, Moderated]:
    """The first order that erased each player, by id."""
    orders = reversed(await orders_given(store, losses))
    return {order.subject: order for order, _ in orders if order.action == "erase"}


async def orders_given(store: Store, losses: Losses) -> list[tuple[Moderated, bool]]:
    """The operator's orders, oldest first, each with whether it is done."""
    entries = [x for x in await _ledger(store, losses) if isinstance(x, Moderated | Scrubbed)]
    done = {entry.order for entry in entries if isinstance(entry, Scrubbed)}
    return [(x, not x.scrubs or x.key in done) for x in entries if isinstance(x, Moderated)]


async def _ledger(store: Store, losses: Losses) -> list[Entry]:
    return list(map(decode, await sound_ledger(store, losses)))
