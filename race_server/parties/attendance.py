"""Keeps track of the matches that a connection is in, and takes it out of them."""

import contextlib
from collections.abc import Iterator

from engine.race.commands import Disconnect
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.matches.match_type import MatchAggregate
from race_server.parties.services import PartyServices


@contextlib.contextmanager
def entering(services: PartyServices, caller: Caller, match: MatchAggregate) -> Iterator[None]:
    """Count as being in a match from now on, unless this is the first try and it is refused."""
    caller.require_connected()
    known = caller.entered.get(match.code) is match
    if not known:
        _make_space(services, caller)
        caller.entered[match.code] = match
    try:
        yield
    except Refusal:
        if not known:
            leave_match(services, caller, match)
        raise
    finally:
        # The connection closed meanwhile, so nobody else will clear up.
        if caller.gone:
            leave_match(services, caller, match)


def leave_match(services: PartyServices, caller: Caller, match: MatchAggregate) -> None:
    caller.entered.pop(match.code, None)
    caller.note_ahead(match.code, wanted=False)
    services.party_broadcasters.leave_match(caller.subscriber, match)
    if broadcaster := services.match_broadcasters.find(match):
        broadcaster.release(caller.subscriber, caller.player)
    if match.present.pop(caller.session, None) and match.state and not match.state.table.finish:
        # If this write fails, `correct_sessions` makes up for it.
        match.submit([Disconnect(caller.player, caller.session)])


def leave_all(services: PartyServices, caller: Caller) -> None:
    services.party_broadcasters.unfollow(caller.subscriber)
    for match in list(caller.entered.values()):
        leave_match(services, caller, match)


def _make_space(services: PartyServices, caller: Caller) -> None:
    limit = caller.limits.connection_matches
    if len(caller.entered) < limit:
        return
    for match in caller.entered.values():
        if match.state is None or match.state.table.finish:
            leave_match(services, caller, match)
            return
    raise Refusal(
        "limit",
        "too_many_matches",
        "one connection can be in {most} running matches at most",
        most=limit,
    )
