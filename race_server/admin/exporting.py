"""Reads every finished match out of a store, one at a time."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from engine.race import Event, Race, view
from race_server.admin.rebuilding import Progress
from race_server.admin.salvage import Losses, all_log_names
from race_server.matches.match_log import MATCH_LOG
from race_server.store import Store
from race_server.support.clock import Clock


@dataclass
class LeftOut:
    """How many finished matches have a deal that is still a secret, and which can't be read."""

    sealed: int = 0
    losses: Losses = field(default_factory=Losses)


async def finished_matches(
    store: Store, clock: Clock, left_out: LeftOut, progress: Progress
) -> AsyncIterator[tuple[Race, list[Event]]]:
    """Each finished match whose deal is open, with its record's events, in no particular order."""
    names = await all_log_names(store, MATCH_LOG.prefix)
    for done, name in enumerate(names, 1):
        progress(done, len(names))
        race = None
        with left_out.losses.reading(name):
            events = await MATCH_LOG.events(store, name.removeprefix(MATCH_LOG.prefix))
            race = MATCH_LOG.folded(events)
        if race and race.info.finish:
            seen = view.sight(race, None, clock(), view.Ties(member=True))
            if seen.deal:
                left_out.sealed += 1
            else:
                yield race, list(view.events_in_sight(race, events, seen))
