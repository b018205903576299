"""Turns a match of a later revision into one of revision 1, for clients that read no other.

A downcast only leaves things out. Every move, time and place stays as it is, so a match whose
result version 1 would work out differently has none. Nothing here is ever stored.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.race import events as ev
from engine.race.audit import audited
from engine.race.state import Race
from engine.race.upcasts import policy_from_origin

# Version 1 refuses some of what a party's lobby does: waiting for someone who has no seat yet,
# letting a member in past the lock, or a host without a seat. Each level leaves one more row out.
_LEFT_OUT: tuple[tuple[type[ev.Event], ...], ...] = (
    (ev.HostsNamed, ev.Awaited, ev.TeamsChosen, ev.Unsealed),
    (ev.Readied,),
    (ev.Locked,),
    (ev.HostChanged, ev.Connected, ev.Disconnected),
)
LEVELS = range(1, len(_LEFT_OUT) + 1)


def downcast(events: Iterable[ev.Event], level: int) -> Iterator[ev.Event]:
    """Any part of a log as version 1 knows it. `level` is the whole log's `downcast_level`."""
    left_out = tuple(kind for row in _LEFT_OUT[:level] for kind in row)
    return (_without_new_fields(event) for event in events if not isinstance(event, left_out))


def downcast_level(log: Sequence[ev.Event]) -> int | None:
    """The first level at which a finished match verifies under revision 1, or None."""
    finish = next(event for event in log if isinstance(event, ev.Finished))
    if finish.teams or len({row.place for row in finish.standings}) < len(finish.standings):
        return None
    return next((level for level in LEVELS if _verifies(downcast(log, level))), None)


def _without_new_fields(event: ev.Event) -> ev.Event:
    match event:
        case ev.Created():
            settings, policy = event.settings._replace(teams=None), policy_from_origin(event)
            return replace(event, settings=settings, revision=1, policy=policy, party=None)
        case ev.SettingsChanged():
            return replace(event, settings=event.settings._replace(teams=None))
        case ev.Left():
            return replace(event, by=None)
        case ev.Finished():
            standings = tuple(row._replace(ended=None) for row in event.standings)
            return replace(event, standings=standings)
    return event


def _verifies(events: Iterable[ev.Event]) -> bool:
    race: Race | None = None
    for event in events:
        try:
            race = audited(race, event)
        except ValueError:
            return False
        if race.table.finish:
            return True
    return False
