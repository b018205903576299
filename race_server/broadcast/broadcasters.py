"""Holds a broadcaster for each match that someone on this node follows."""

import asyncio

from race_server.broadcast.broadcaster import MatchBroadcaster
from race_server.broadcast.party_broadcasters import PartyBroadcasters
from race_server.broadcast.tournament_broadcasters import TournamentBroadcasters
from race_server.matches.match_type import MatchAggregate
from race_server.modes.node import Node
from race_server.support.pacing import in_slices
from race_server.transport.writer import Writer

_TICK_SECONDS = 0.08


class Broadcasters:
    def __init__(self, node: Node, writer: Writer) -> None:
        self._node = node
        self._writer = writer
        self._by_match: dict[MatchAggregate, MatchBroadcaster] = {}
        self.parties = PartyBroadcasters(node, writer, self.find)
        self.tournaments = TournamentBroadcasters(writer, node.limits.connection_matches)

    def of(self, match: MatchAggregate) -> MatchBroadcaster:
        if match not in self._by_match:
            match.observer = self._by_match[match] = MatchBroadcaster(
                match, self._node, self._writer
            )
        return self._by_match[match]

    def find(self, match: MatchAggregate) -> MatchBroadcaster | None:
        return self._by_match.get(match)

    async def run(self) -> None:
        """Send the lobbies, counts and delayed moves that are due, about twelve times a second."""
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            await self._node.runtime.attempt(self._tick)

    async def _tick(self) -> None:
        await self.parties.tick()
        now = self._node.clock()
        self.tournaments.tick(now)
        wanted = [(match, x) for match, x in self._by_match.items() if x.needs_tick(now)]
        async for match, broadcaster in in_slices(wanted):
            if broadcaster.empty:
                match.observer, match.used_at = None, now
                del self._by_match[match]
            else:
                broadcaster.tick(self._node.clock())
