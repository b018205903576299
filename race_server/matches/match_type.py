"""A match as the runtime runs it: the engine's rules on a stored log."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from engine.race import Event, Race, decide, evolve
from engine.race.commands import Command, Connect, Disconnect
from engine.race.deadlines import due_event
from engine.race.events import (
    HintsAllowed,
    Joined,
    Moved,
    Readied,
    Renamed,
    SettingsChanged,
    Undone,
)
from engine.refusal import Refusal
from race_server.matches.codes import no_match
from race_server.matches.match_log import MATCH_LOG
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.presence import Presence
from race_server.runtime.registry import Change, Registry
from race_server.support.limits import Limits

MatchAggregate = Aggregate[Race, Command, Event]
Matches = Registry[Race, Command, Event]

MATCH_LEASES = "unsettled"

# What a lobby stops taking at `lobby_events`. Its players can still come back, start and leave.
_REPEATABLE = (Joined, Renamed, Readied, SettingsChanged, HintsAllowed)


def match_type(limits: Limits) -> AggregateType[Race, Command, Event]:
    race_limits, lobby_events = limits.race, limits.lobby_events

    def advance(race: Race, command: Command, now: int) -> tuple[Race, list[Event]]:
        events = decide(race, command, now, race_limits)
        is_full = race.length >= lobby_events and race.info.phase == "lobby"
        if is_full and any(isinstance(event, _REPEATABLE) for event in events):
            raise Refusal(
                "limit",
                "lobby_worn_out",
                "this lobby has changed too often (limit lobby_events): start it",
            )
        for event in events:
            race = evolve(race, event)
        return race, events

    return AggregateType(
        MATCH_LOG,
        advance=advance,
        catch_up=_next_due,
        due=attrgetter("due"),
        missing=no_match,
        leases=MATCH_LEASES,
        is_settled=is_finished,
        # An ordinary move leaves `info` as it is, and so wakes no follower.
        is_notable=lambda before, after, _: before.info is not after.info,
        count_moves=_count_moves,
    )


def _next_due(race: Race, now: int) -> tuple[Race, list[Event]]:
    """Applies only the next due event, since 16 ghosts that play a race out can make 80,000."""
    if race.due is None or (race.due > now and race.due > race.at):
        return race, []
    event = due_event(race)
    return evolve(race, event), [event]


def is_finished(race: Race) -> bool:
    return race.info.finish is not None


def has_just_finished(change: Change[Race]) -> bool:
    """Whether followers must act on a finish. An old match that is merely loaded has no lease."""
    was_finished = change.before is not None and is_finished(change.before)
    return change.is_leased and is_finished(change.state) and not was_finished


def _count_moves(events: Sequence[Event]) -> int:
    kinds = list(map(type, events))
    return kinds.count(Moved) + kinds.count(Undone)


def is_under_way(match: MatchAggregate) -> bool:
    """Whether a match has begun its countdown and has not finished."""
    race = match.state
    return race is not None and race.info.starts_at is not None and not is_finished(race)


def correct_match_sessions(
    presence: Presence, match: MatchAggregate, race: Race
) -> Iterator[Command]:
    """The commands that put right who is connected, after a failed write or a node's death."""
    info = race.info
    if info.finish:
        return
    for player, session in info.sessions.items():
        if not presence.is_alive(match, session):
            yield Disconnect(player, session)
    for session, player in match.present.items():
        if player not in info.sessions and (info.is_host(player) or race.seat_of(player)):
            yield Connect(player, session)
