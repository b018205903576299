"""Keeps each subscriber of a match or a party told of what they may do."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.race import waiting
from engine.refusal import Refusal
from race_server.parties.offers import Offer, Offers, differ, inputs, turning_points
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.runtime.topics import Subscriber
from race_server.support.pacing import Backlog

_VIEWERS_A_STEP = 128
# In milliseconds: the pause after a pass, for each viewer and at most.
_PAUSE_A_VIEWER, _LONGEST_PAUSE = 1, 500
# Between polls. A party's current match hears of every change, unless all its viewers are banned.
_POLL, _POLL_IN_A_CURRENT_MATCH = 1000, 10_000
_POLLS_FOR_A_HEATS_PARTY = 5


class Changed(NamedTuple):
    before: Offer
    after: Offer
    viewers: list[Subscriber]


class Offering:
    """`push` is given each group of viewers whose offer has changed in the same way.

    Its owner calls `update_soon` on its own events. A deadline finds the changes that come with
    time, and a poll those from other logs: a tournament, a posted deal, or the party's next match.
    """

    def __init__(
        self,
        services: PartyServices,
        visited: Visit,
        push: Callable[[Changed], None],
        is_behind: Callable[[Subscriber], bool] = lambda viewer: False,
    ) -> None:
        self.visited = visited
        self._services, self._push, self._is_behind = services, push, is_behind
        self._told: dict[Subscriber, Offer] = {}
        self._backlog = Backlog(services.topics.tasks)
        self._latest: tuple[list[object], Offers] | None = None
        self._passed: list[object] = []
        self._turning_points: list[int] = []
        self._looked_at = 0
        self._next_at, self._polls, self._loading = 0, 0, False
        # Whether the racers count as idle, which their next move ends.
        self.is_idle = False

    def offer(self, viewer: Subscriber) -> Offer:
        """The viewer's offer now, for a reply. Later pushes follow on from it."""
        offer = self._told[viewer] = self.offers().to(viewer, behind=self._is_behind(viewer))
        self._poll_later()
        return offer

    def forget(self, viewer: Subscriber) -> None:
        self._told.pop(viewer, None)
        if not self._told:
            self._services.topics.tick.deadlines.cancel(self._poll)

    def groups(self) -> list[tuple[Offer, list[Subscriber]]]:
        """Every viewer's offer now, for a push that carries it."""
        offers, groups = self.offers(), dict[int, tuple[Offer, list[Subscriber]]]()
        for viewer in self._told:
            offer = self._told[viewer] = offers.to(viewer)
            groups.setdefault(id(offer), (offer, []))[1].append(viewer)
        return list(groups.values())

    def offers(self) -> Offers:
        services, now = self._services, self._services.clock()
        visited = self.visited = services.visits.refreshed(self.visited)
        self._looked_at = now
        idle_at = waiting.idle_at(visited.race) if visited.race else None
        self.is_idle = idle_at is not None and now >= idle_at
        self._turning_points = turning_points(visited, idle_at)
        found = [*inputs(visited), *(now >= at for at in self._turning_points)]
        if self._latest is None or differ(self._latest[0], found):
            self._latest = found, Offers(visited, now, services.limits.race)
        return self._latest[1]

    def update_soon(self) -> None:
        self._services.topics.push_soon(self.update, self._next_at)

    def update(self) -> None:
        if not self._told:
            return
        self.offers()
        self._poll_later()
        party, latest = self.visited.party, self.visited.latest
        if party and party.match and latest is None and not self._loading:
            self._loading = True
            self._services.topics.tasks.start(self._load_and_update(party.match))
        else:
            self._start_pass()

    async def _load_and_update(self, code: str) -> None:
        """For a match that another node has opened."""
        with contextlib.suppress(Refusal):
            await self._services.matches.find(code)
        self._loading = False
        self.offers()
        self._start_pass()

    def _start_pass(self) -> None:
        pause = min(_LONGEST_PAUSE, _PAUSE_A_VIEWER * len(self._told))
        self._next_at = self._services.clock() + pause * (len(self._told) > _VIEWERS_A_STEP)
        if len(self._told) > _VIEWERS_A_STEP:
            self._backlog.add(self._pass())
        else:
            assert self._latest is not None
            self._passed, offers = self._latest
            self._tell(offers, list(self._told))

    def _pass(self) -> Iterator[None]:
        """Each step uses the offers of its own moment, so none overwrites a newer reply."""
        self.offers()
        assert self._latest is not None
        self._passed, viewers = self._latest[0], list(self._told)
        for start in range(0, len(viewers), _VIEWERS_A_STEP):
            self._tell(self.offers(), viewers[start : start + _VIEWERS_A_STEP])
            yield

    def _tell(self, offers: Offers, viewers: list[Subscriber]) -> None:
        groups = dict[tuple[int, int], Changed]()
        for viewer in viewers:
            if before := self._told.get(viewer):
                after = self._told[viewer] = offers.to(viewer, behind=self._is_behind(viewer))
                if after is not before:
                    key = id(before), id(after)
                    groups.setdefault(key, Changed(before, after, [])).viewers.append(viewer)
        for group in groups.values():
            if group.before != group.after:
                self._push(group)

    def _poll_later(self) -> None:
        race, _, latest, _, posted_in = self.visited
        is_current = race is not None and latest is race and posted_in is None
        at = self._looked_at + (_POLL_IN_A_CURRENT_MATCH if is_current else _POLL)
        at = min([at, *(each for each in self._turning_points if each > self._looked_at)])
        self._services.topics.tick.deadlines.set(at, self._poll)

    def _poll(self) -> None:
        self.offers()
        self._poll_later()
        assert self._latest is not None
        # A tournament's party changes all the time, and wakes the heats that it concerns itself.
        self._polls += 1
        skipped = int(
            self.visited.bracket is not None and self._polls % _POLLS_FOR_A_HEATS_PARTY > 0
        )
        if differ(self._latest[0][skipped:], self._passed[skipped:]):
            self.update_soon()
