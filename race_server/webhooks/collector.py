"""Puts the events of the matches and tournaments that this node holds into the outboxes."""

from collections.abc import Mapping, Sequence
from weakref import WeakSet

from engine.race import Race
from engine.tournament import Tournament
from race_server.matches.match_type import MatchAggregate, Matches, has_just_finished
from race_server.reports.report_log import Filed
from race_server.support.clock import Clock
from race_server.support.pacing import take_turn
from race_server.webhooks import events
from race_server.webhooks.outbox import Outbox
from race_server.webhooks.receiver import Receiver

# Milliseconds that the host of a new lobby gets to take a seat, so that its event has their name.
_HOST_ARRIVES = 1_000


class EventCollector:
    """Derives events from confirmed states, while a match or a tournament still has its lease.

    So if this node dies first, the one that takes the lease over collects the same events.
    """

    def __init__(self, outboxes: Mapping[Receiver, Outbox], matches: Matches, clock: Clock) -> None:
        self._outboxes = outboxes
        self._clock = clock
        self._told_public: WeakSet[MatchAggregate] = WeakSet()
        self.follower = matches.follow(
            self._collect_matches, when=has_just_finished, every_second=self._has_opened
        )

    async def collect_tournament(self, state: Tournament) -> None:
        await self._add(list(events.of_tournament(state)))

    async def collect_filing(self, filed: Filed, report_number: int) -> None:
        await self._add([events.of_filing(filed, report_number)])

    def _has_opened(self, match: MatchAggregate, race: Race) -> bool:
        info = race.info
        if not info.settings.public or info.finish or match in self._told_public:
            return False
        return bool(race.seat_of(info.host)) or self._clock() >= info.created_at + _HOST_ARRIVES

    async def _collect_matches(self, races: Mapping[MatchAggregate, Race]) -> None:
        found: list[events.WebhookEvent] = []
        for race in races.values():
            await take_turn()
            found += events.of_match(race)
        await self._add(found)
        self._told_public.update(x for x, race in races.items() if race.info.settings.public)

    async def _add(self, found: Sequence[events.WebhookEvent]) -> None:
        for receiver, outbox in self._outboxes.items():
            await outbox.add([event for event in found if receiver.takes(event)])
