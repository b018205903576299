"""Puts the events of the matches and tournaments that this node holds into the outboxes."""

from collections.abc import Iterable, Mapping, Sequence
from weakref import WeakSet

from engine.race import Race
from engine.tournament import Tournament
from race_server.matches.match_type import MatchAggregate, MatchLeases
from race_server.support.pacing import in_slices
from race_server.webhooks import events
from race_server.webhooks.outbox import Outbox
from race_server.webhooks.receiver import Receiver


class EventCollector:
    """Is called while a match or a tournament still has its lease.

    So if this node dies first, the one that takes the lease over collects the same events.
    """

    def __init__(self, outboxes: Mapping[Receiver, Outbox], held: MatchLeases) -> None:
        self._outboxes = outboxes
        self._held = held
        self._opened: WeakSet[MatchAggregate] = WeakSet()

    async def collect_opened(self) -> None:
        races = {
            match: match.state
            for match in self._held.leased
            if match.state and match.state.table.settings.public and match not in self._opened
        }
        await self.collect_matches(list(races.values()))
        self._opened.update(races)

    async def collect_matches(self, races: Sequence[Race]) -> None:
        await self._add([x async for race in in_slices(races) for x in events.of_match(race)])

    async def collect_tournament(self, state: Tournament) -> None:
        await self._add(events.of_tournament(state))

    async def _add(self, found: Iterable[events.WebhookEvent]) -> None:
        found = list(found)
        for receiver, outbox in self._outboxes.items():
            await outbox.add([event for event in found if receiver.takes(event)])
