"""A party as the runtime runs it: the engine's rules on a stored log."""

from engine.party import Event, Party, advance
from engine.party.commands import Command
from engine.race import RaceLimits
from race_server.parties.party_log import PARTY_LOG
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.registry import Registry

PartyAggregate = Aggregate[Party, Command, Event]
Parties = Registry[Party, Command, Event]

PARTY_LEASES = "unsettled-parties"


def party_type(limits: RaceLimits) -> AggregateType[Party, Command, Event]:
    return AggregateType(
        PARTY_LOG,
        advance=lambda party, command, now: advance(party, command, now, limits),
        catch_up=lambda party, _: (party, []),
        due=lambda _: None,
        leases=PARTY_LEASES,
        is_settled=is_at_rest,
    )


def is_at_rest(party: Party) -> bool:
    """Whether no node need look after it: its match is on the table, and nobody is connected."""
    return party.closed and not any(person.sessions for person in party.people.values())
