"""A tournament as the runtime runs it: the engine's rules on a stored log."""

from engine.race import RaceLimits
from engine.tournament import Event, Tournament, advance, catch_up, due_at
from engine.tournament.commands import Command
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.registry import Registry
from race_server.tournaments.tournament_log import TOURNAMENT_LOG

TournamentAggregate = Aggregate[Tournament, Command, Event]
Tournaments = Registry[Tournament, Command, Event]

TOURNAMENT_LEASES = "unsettled-tournaments"


def tournament_type(limits: RaceLimits) -> AggregateType[Tournament, Command, Event]:
    return AggregateType(
        TOURNAMENT_LOG,
        advance=lambda state, command, now: advance(state, command, now, limits),
        catch_up=catch_up,
        due=due_at,
        leases=TOURNAMENT_LEASES,
        is_settled=is_at_rest,
    )


def is_at_rest(state: Tournament) -> bool:
    """Whether no node need look after it: it has finished, and all its heats are open to view."""
    return state.finish is not None and not state.to_reveal
