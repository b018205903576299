"""Storing a match from a verified record. It is marked, and never takes another's place."""

from collections.abc import Sequence
from itertools import islice

from engine.race import Event, Race
from engine.race.downcasts import LEVELS, downcast
from engine.race.events import Imported
from engine.race.record import without_party
from engine.race.view import without_series
from engine.refusal import Refusal
from race_server.matches import match_log
from race_server.protocol import normalise_code
from race_server.runtime import leases
from race_server.store import EMPTY, Store
from race_server.store.small_logs import try_append


async def import_match(store: Store, race: Race, events: Sequence[Event], now: int) -> bool:
    """Stores a match. False if it was there already; a `Refusal` if another has its code."""
    code = race.table.match
    try:
        if normalise_code(code) != code:
            raise ValueError(f"{code!r} is not a code as a server writes it")
        entries = [match_log.encode(event) for event in (*events, Imported(max(now, race.at)))]
    except ValueError as error:
        raise Refusal("bad_request", str(error)) from None
    stored = await match_log.MATCH_LOG.events(store, code)
    if not stored:
        # A server takes it up from here, and records it as finished.
        await leases.unsettled(store).hold({code: None}, now + 5_000)
        # In one append, so that no log is ever there without its mark.
        if await try_append(store, match_log.log_name(code), EMPTY, entries):
            return True
        stored = await match_log.MATCH_LOG.events(store, code)
    forms = [map(without_party, stored), *(downcast(stored, level) for level in LEVELS)]
    theirs = list(map(without_series, events))
    if all(list(map(without_series, islice(form, len(events)))) != theirs for form in forms):
        raise Refusal("forbidden", f"another match has the code {code} here, and it stays")
    return False
