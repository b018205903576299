"""A party as the runtime runs it: the engine's rules on a stored log."""

from collections.abc import Iterator

from engine.party import Event, Party, advance, catch_up, deals
from engine.party.commands import Arrive, Command, Depart
from engine.party.events import Reacted, Said
from engine.race import RaceLimits
from race_server.matches.codes import no_party
from race_server.parties.party_log import PARTY_LOG
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import AggregateType
from race_server.runtime.presence import Presence
from race_server.runtime.registry import Registry

PartyAggregate = Aggregate[Party, Command, Event]
Parties = Registry[Party, Command, Event]

PARTY_LEASES = "unsettled-parties"


def party_type(limits: RaceLimits) -> AggregateType[Party, Command, Event]:
    return AggregateType(
        PARTY_LOG,
        advance=lambda party, command, now: advance(party, command, now, limits),
        catch_up=catch_up,
        due=deals.due_at,
        missing=no_party,
        leases=PARTY_LEASES,
        is_settled=is_at_rest,
        # Chat and reactions leave the followers nothing to do.
        is_notable=lambda _, __, events: not all(isinstance(x, Said | Reacted) for x in events),
    )


def is_at_rest(party: Party) -> bool:
    """Whether the party needs no node: its match and deals are over, and nobody is connected."""
    return not (has_work_ahead(party) or any(x.sessions for x in party.people.values()))


def has_work_ahead(party: Party) -> bool:
    return not party.closed or party.has_sealed_deal


def correct_party_sessions(
    presence: Presence, aggregate: PartyAggregate, party: Party
) -> Iterator[Command]:
    """The commands that put right who is connected, after a failed write or a node's death."""
    for player, person in party.people.items():
        for session in person.sessions:
            if not presence.is_alive(aggregate, session):
                yield Depart(player, session)
    for session, player in aggregate.present.items():
        if (known := party.people.get(player)) and not (known.sessions or known.is_out):
            yield Arrive(player, known.name, invited=False, session=session)
