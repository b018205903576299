"""Keeps what a match's log says of who is connected true, through crashes and failed writes."""

from collections.abc import Iterator, Mapping

from engine.race import Race
from engine.race.commands import Command, Connect, Disconnect
from race_server.matches.match_type import MatchAggregate, Matches
from race_server.runtime.presence import Presence


def follow_sessions(matches: Matches, presence: Presence) -> None:
    def corrections(match: MatchAggregate) -> Iterator[Command]:
        race = match.state
        # While a match is busy, its own requests may be about to put it right.
        if race is None or race.info.finish or not match.idle:
            return
        info = race.info
        for player, session in info.sessions.items():
            if not presence.is_alive(match, session):
                yield Disconnect(player, session)
        for session, player in match.present.items():
            if player not in info.sessions and (info.is_host(player) or race.seat_of(player)):
                yield Connect(player, session)

    async def correct(races: Mapping[MatchAggregate, Race]) -> None:
        for match in races:
            if commands := list(corrections(match)):
                match.submit(commands)

    matches.follow(correct, every_second=lambda match, _: list(corrections(match)))
