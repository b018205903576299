"""A tournament as the runtime runs it: the engine's rules on a stored log."""

from engine.race import RaceLimits
from engine.tournament import Event, Tournament, advance, catch_up, due_at, fold
from engine.tournament.commands import Command
from engine.tournament.events import EVENT_TYPES
from race_server.matches.codes import no_tournament
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.event_log import EventCodec, EventLog
from race_server.runtime.registry import Registry

TournamentAggregate = Aggregate[Tournament, Command, Event]
Tournaments = Registry[Tournament, Command, Event]

_CODEC = EventCodec[Event]("tournament", EVENT_TYPES)
TOURNAMENT_LOG = EventLog[Tournament, Event]("tournament", _CODEC.encode, _CODEC.decode, fold)
TOURNAMENT_LEASES = "unsettled-tournaments"


def tournament_type(limits: RaceLimits) -> AggregateType[Tournament, Command, Event]:
    return AggregateType(
        TOURNAMENT_LOG,
        advance=lambda state, command, now: advance(state, command, now, limits),
        catch_up=catch_up,
        due=due_at,
        missing=no_tournament,
        leases=TOURNAMENT_LEASES,
        is_settled=is_at_rest,
    )


def is_at_rest(state: Tournament) -> bool:
    """Whether the tournament needs no node: it has finished, and all its heats are unsealed."""
    return state.finish is not None and not state.to_reveal
