"""Stores a match from a verified record. It is marked as imported, and never replaces another."""

from collections.abc import Sequence

from engine.race import Event, Race
from engine.race.events import Created, Finished, Imported, Moved, Resigned, Rewound, Undone
from engine.refusal import Refusal
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.protocol import normalise_code
from race_server.runtime.registry import set_lease
from race_server.store import EMPTY, Store
from race_server.store.raw_logs import try_append


async def import_match(store: Store, race: Race, events: Sequence[Event], now: int) -> bool:
    """Stores a match. False if it was there already; a `Refusal` if another has its code."""
    code = race.info.match
    try:
        if normalise_code(code) != code:
            raise ValueError(f"{code!r} is not a code as a server writes it")
        entries = [MATCH_LOG.encode(event) for event in (*events, Imported(max(now, race.at)))]
    except ValueError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    stored = await MATCH_LOG.events(store, code)
    if not stored:
        # A server takes it up from here, and records it as finished.
        await set_lease(store, MATCH_LEASES, code, now + 5_000)
        # In one append, so that no log is ever there without its mark.
        if await try_append(store, MATCH_LOG.name(code), EMPTY, entries):
            return True
        stored = await MATCH_LOG.events(store, code)
    if _what_was_played(stored) != _what_was_played(events):
        raise Refusal(
            "forbidden",
            "code_taken",
            "another match has the code {code} here, and it stays",
            code=code,
        )
    return False


def _what_was_played(events: Sequence[Event]) -> list[object]:
    """What makes two logs the same match. A record may leave out the rest, such as private chat."""
    played: list[object] = []
    for event in events:
        if isinstance(event, Created):
            played.append((event.at, event.seed))
        elif isinstance(event, Moved | Undone | Rewound | Resigned):
            played.append(event)
        elif isinstance(event, Finished):
            played.append(event.at)
    return played
