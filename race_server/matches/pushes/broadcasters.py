"""Holds a broadcaster for each match that someone on this node follows."""

from collections.abc import Callable

from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.broadcaster import MatchBroadcaster
from race_server.support.clock import Clock
from race_server.support.pacing import in_slices


class Broadcasters:
    def __init__(self, clock: Clock, make: Callable[[MatchAggregate], MatchBroadcaster]) -> None:
        self._clock = clock
        self._make = make
        self._by_match: dict[MatchAggregate, MatchBroadcaster] = {}

    def of(self, match: MatchAggregate) -> MatchBroadcaster:
        if match not in self._by_match:
            match.observer = self._by_match[match] = self._make(match)
        return self._by_match[match]

    def find(self, match: MatchAggregate) -> MatchBroadcaster | None:
        return self._by_match.get(match)

    async def tick(self) -> None:
        now = self._clock()
        wanted = [(match, x) for match, x in self._by_match.items() if x.needs_tick(now)]
        async for match, broadcaster in in_slices(wanted):
            if broadcaster.empty:
                match.observer, match.used_at = None, now
                del self._by_match[match]
            else:
                broadcaster.tick(self._clock())
