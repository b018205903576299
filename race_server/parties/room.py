"""A match's topic, with what only its party knows: what each viewer may do, and what comes next."""

from collections.abc import Sequence
from typing import Protocol

from engine.race import Event
from engine.race.commands import Rename
from engine.race.delay import moment_shown
from engine.race.state import MatchInfo
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.topic import MatchTopic
from race_server.parties.offering import Changed, Offering
from race_server.parties.offers import Offer
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.protocol import pushes
from race_server.runtime.topics import Subscriber, TopicServices
from race_server.transport.writer import broadcast


class PartyOfRoom(Protocol):
    def leave_match(self, subscriber: Subscriber, room: "Room") -> None: ...

    def rights_changed(self, but_for: "Room") -> None: ...


class Room(MatchTopic):
    def __init__(self, match: MatchAggregate, services: TopicServices) -> None:
        super().__init__(match, services)
        self.party: PartyOfRoom | None = None
        self._offering: Offering | None = None
        # What the offers were last updated for. An ordinary move changes none of it.
        self._table: MatchInfo | None = None
        self._racing = 0

    def offer(self, services: PartyServices, viewer: Subscriber, visited: Visit) -> Offer:
        """For the reply to `join` or `watch`. Changes to it are pushed from now on."""
        if self._offering is None:
            self._offering = Offering(services, visited, self._push_offer, self.is_behind)
        elif visited.party_code != self._offering.visited.party_code:
            self._offering.visited = visited
        return self._offering.offer(viewer)

    def rights_changed(self) -> None:
        if self._offering:
            self._offering.update_soon()

    def is_behind(self, viewer: Subscriber) -> bool:
        """Whether the race is over, but the spectators' delay still hides that from this viewer.

        A heat is left out: its record opens with its round, whose results the bracket has by then.
        """
        crowd, race = self.crowd, self.aggregate.state
        if not (crowd and race and race.info.finish) or race.info.policy.is_heat:
            return False
        return viewer in crowd.viewers and moment_shown(race, self.services.clock()) is not None

    def happened(self, events: Sequence[Event]) -> None:
        race, before = self.state, self._table
        racing = race.live_racers + len(race.next_steps)
        if race.info is not before or racing != self._racing:
            self._table, self._racing = race.info, racing
            # A client that hears of a new phase has the rights that go with it by then.
            if self._offering and not (before and before.phase == race.info.phase):
                self._offering.update()
            else:
                self.rights_changed()
            # One heat has no bearing on the rights in another.
            if self.party and not race.info.policy.is_heat:
                self.party.rights_changed(but_for=self)
        elif self._offering and self._offering.is_idle:
            self.rights_changed()
        super().happened(events)

    def renamed(self, subscriber: Subscriber) -> None:
        if self.aggregate.state and self.state.info.phase == "lobby":
            self.aggregate.submit([Rename(subscriber.player, subscriber.name)])

    def dismiss(self, subscriber: Subscriber, *, is_another_player: bool) -> None:
        if self.pushes_to(subscriber):
            subscriber.push((pushes.Replaced if is_another_player else pushes.Resync)(self.code))
        self.unsubscribe(subscriber)

    def left(self, subscriber: Subscriber) -> None:
        super().left(subscriber)
        if self.party:
            self.party.leave_match(subscriber, self)
        if self._offering:
            self._offering.forget(subscriber)
        if not self.subscribers:
            self._offering = self.party = None  # each holds this topic, and so would make a cycle

    def _push_offer(self, changed: Changed) -> None:
        before, after, viewers = changed
        if not after.may_stay:
            for viewer in viewers:
                self.dismiss(viewer, is_another_player=False)
            return
        outboxes = [viewer.outbox for viewer in viewers if self.pushes_to(viewer)]
        rights = after.may, after.may_for, after.stand_in
        if rights != (before.may, before.may_for, before.stand_in):
            broadcast(outboxes, pushes.May(self.code, *rights))
        if after.next_race != before.next_race:
            broadcast(outboxes, pushes.NextRace(self.code, after.next_race))


def room_of(viewer: Subscriber, code: str) -> Room | None:
    """The match's room, if this connection is in it."""
    topic = viewer.topics.get(MATCH_LOG.name(code))
    return topic if isinstance(topic, Room) else None
