"""What an operator looks up before giving an order, and afterwards."""

from typing import NamedTuple

from engine.race import Race, catch_up
from race_server.admin.salvage import Losses, sound_ledger
from race_server.club.entries import Entry, Moderated, Renamed, Result, Scrubbed
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.matches.match_log import MATCH_LOG
from race_server.runtime import leases
from race_server.store import Store, StoreDamaged, StoreError


class KnownPlayer(NamedTuple):
    """`name` is the latest of theirs that was looked for."""

    player: str
    name: str
    banned: bool


async def unfinished_matches(store: Store, now: int, losses: Losses) -> list[Race]:
    """Oldest first. Each has a lease, so no other log is read unless that index is damaged."""
    index, races = leases.unsettled(store).index, []
    try:
        rows = await store.rows(index, limit=2 * await store.count(index) + 1)
        logs = [MATCH_LOG.name(row.member) for row in rows]
    except StoreDamaged:
        logs = [name async for name in store.log_names(MATCH_LOG.prefix)]
    for log in logs:
        with losses.reading(log):
            race, _ = await MATCH_LOG.load(store, log.removeprefix(MATCH_LOG.prefix))
            if race and not (race := catch_up(race, now)[0]).table.finish:
                races.append(race)
    return sorted(races, key=lambda race: race.table.created_at)


async def find_players(store: Store, text: str, now: int, losses: Losses) -> list[KnownPlayer]:
    """Those with `text` in a name or their id, who are seated, have a result or chose a name."""
    named, banned = dict[str, str](), dict[str, bool]()

    def note(player: str, name: str) -> None:
        if text.casefold() in name.casefold() or text.lower() in player:
            named[player] = name

    for entry in await _ledger(store, losses):
        match entry:
            case Result():
                for each in entry.placings:
                    if not each.scripted:
                        note(each.player, each.name)
            case Renamed():
                note(entry.player, entry.name)
            case Moderated(action="ban" | "unban"):
                banned[entry.subject] = entry.action == "ban"
                note(entry.subject, named.get(entry.subject, ""))
    for race in await unfinished_matches(store, now, losses):
        for seat in race.seats.values():
            if seat.who.script is None:
                note(seat.who.player, seat.who.name)
    return [KnownPlayer(player, name, banned.get(player, False)) for player, name in named.items()]


async def orders_given(store: Store, losses: Losses) -> list[tuple[Moderated, bool]]:
    """Oldest first, each with whether it is done."""
    entries = [x for x in await _ledger(store, losses) if isinstance(x, Moderated | Scrubbed)]
    done = {entry.order for entry in entries if isinstance(entry, Scrubbed)}
    return [(x, not x.scrubs or x.key in done) for x in entries if isinstance(x, Moderated)]


async def _ledger(store: Store, losses: Losses) -> list[Entry]:
    try:
        return list(map(decode, await sound_ledger(store, losses)))
    except UnreadableEntry as error:
        raise StoreError(str(error)) from None
