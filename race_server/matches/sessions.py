"""Keeps what a match's log says of who is connected true, through crashes and failed writes."""

from collections.abc import Iterator

from engine.race import Race
from engine.race.commands import Command, Connect, Disconnect
from race_server.matches.match_type import MatchAggregate
from race_server.runtime.presence import Presence


def correct_match_sessions(
    presence: Presence, match: MatchAggregate, race: Race
) -> Iterator[Command]:
    info = race.info
    if info.finish:
        return
    for player, session in info.sessions.items():
        if not presence.is_alive(match, session):
            yield Disconnect(player, session)
    for session, player in match.present.items():
        if player not in info.sessions and (info.is_host(player) or race.seat_of(player)):
            yield Connect(player, session)
