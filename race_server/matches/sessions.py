"""Keeps what a match's log says of who is connected true, through crashes and failed writes."""

from collections.abc import Iterable, Iterator

from engine.race.commands import Command, Connect, Disconnect
from race_server.matches.match_type import MatchAggregate
from race_server.runtime.presence import Presence


def correct_sessions(matches: Iterable[MatchAggregate], presence: Presence) -> None:
    for match in list(matches):
        if corrections := list(_corrections(match, presence)):
            match.submit(corrections)


def _corrections(match: MatchAggregate, presence: Presence) -> Iterator[Command]:
    race = match.state
    if race is None or race.table.finish or not match.idle:
        return
    table = race.table
    for player, session in table.sessions.items():
        if not presence.is_alive(match, session):
            yield Disconnect(player, session)
    for session, player in match.present.items():
        if player not in table.sessions and (table.is_host(player) or race.seat_of(player)):
            yield Connect(player, session)
