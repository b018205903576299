"""Reads every finished match out of a store, one at a time."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from engine.race import Event, Race, view
from engine.refusal import Refusal
from race_server.admin.rebuilding import Progress
from race_server.matches import match_log
from race_server.store import Store
from race_server.store.archive.errors import CopyMissing
from race_server.support.clock import Clock


@dataclass
class LeftOut:
    """How many finished matches have a deal that is still a secret, and which can't be read."""

    sealed: int = 0
    damaged: list[str] = field(default_factory=list)


async def finished_matches(
    store: Store, clock: Clock, left_out: LeftOut, progress: Progress
) -> AsyncIterator[tuple[Race, list[Event]]]:
    """Each finished match whose deal is open, with its record's events, in no particular order."""
    total = done = 0
    async for _ in store.log_names(match_log.MATCH_LOGS):
        total += 1
    async for name in store.log_names(match_log.MATCH_LOGS):
        code = name.removeprefix(match_log.MATCH_LOGS)
        done += 1
        progress(done, max(done, total))
        try:
            events = await match_log.MATCH_LOG.events(store, code)
            race = match_log.folded(events)
        except (Refusal, CopyMissing):
            left_out.damaged.append(code)
            continue
        if race and race.table.finish:
            seen = view.sight(race, None, clock(), "member")
            if seen.deal:
                left_out.sealed += 1
            else:
                yield race, list(view.events_in_sight(race, events, seen))
