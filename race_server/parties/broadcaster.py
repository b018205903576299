"""Turns one party's events into pushes for its people on this node, wherever in it they are."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from weakref import WeakSet

from engine.party import Event, Party
from engine.party import events as ev
from engine.party.commands import Depart
from engine.race import view
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.broadcaster import MatchBroadcaster
from race_server.matches.pushes.spectators import Spectators, Viewer
from race_server.parties import views
from race_server.parties.party_type import PartyAggregate
from race_server.protocol import pushes
from race_server.protocol.base import Push
from race_server.protocol.party import PartyChanged
from race_server.support.clock import Clock
from race_server.transport.push_queue import PushQueue
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer

# Milliseconds between pushes of the party's state, for each person in it.
_PAUSE_A_PERSON = 10
_LONGEST_PAUSE = 2_000


@dataclass(slots=True)
class Attendee:
    """One connection in a party. `matches` are those that it has entered, the latest last."""

    player: str
    session: str
    follows: bool = False
    matches: list[MatchAggregate] = field(default_factory=list)


class PartyBroadcaster:
    """Chat and new matches go out at once. The party's state is merged until `tick`."""

    def __init__(
        self,
        aggregate: PartyAggregate,
        clock: Clock,
        writer: Writer,
        broadcaster_of: Callable[[MatchAggregate], MatchBroadcaster | None],
    ) -> None:
        self.aggregate = aggregate
        self.attendees: dict[Subscriber, Attendee] = {}
        # The matches that its attendees have entered.
        self.matches: WeakSet[MatchAggregate] = WeakSet()
        self._clock = clock
        self._pushes = PushQueue(writer)
        self._broadcaster_of = broadcaster_of
        self._guests: dict[str, set[Subscriber]] = {}
        self.changed = False
        self._state_at = 0
        # Whose lines the chat holds, as of the events seen so far.
        self._speakers = {line.player for line in self.party.chat}

    @property
    def party(self) -> Party:
        assert self.aggregate.state is not None
        return self.aggregate.state

    def attend(self, subscriber: Subscriber, player: str, session: str) -> Attendee:
        known = self.attendees.get(subscriber)
        if known is None or known.player != player:
            self.release(subscriber)
            known = self.attendees[subscriber] = Attendee(player, session)
            if not self.party.person(player).member:
                self._guests.setdefault(player, set()).add(subscriber)
        self.aggregate.present[session] = player
        return known

    def release(self, subscriber: Subscriber) -> None:
        if gone := self.attendees.pop(subscriber, None):
            self.aggregate.present.pop(gone.session, None)
            if others := self._guests.pop(gone.player, set()) - {subscriber}:
                self._guests[gone.player] = others
            # If this write fails, the follower makes up for it.
            self.aggregate.submit([Depart(gone.player, gone.session)])

    def happened(self, events: Sequence[Event]) -> None:
        lines: list[ev.Said] = []
        for event in events:
            if lines and not (isinstance(event, ev.Said) and event.public_in == lines[0].public_in):
                self._say(lines)
                lines = []
            if isinstance(event, ev.Said):
                lines.append(event)
            else:
                self._follow(event)
        if lines:
            self._say(lines)

    def rewritten(self) -> None:
        self.changed = True
        self._resync(list(self.attendees))

    def tick(self, now: int) -> None:
        if not self.changed or now < self._state_at or self.aggregate.state is None:
            return
        party, self.changed = self.party, False
        self._state_at = now + min(_LONGEST_PAUSE, _PAUSE_A_PERSON * len(self.attendees))
        if followers := [x for x, who in self.attendees.items() if self._is_follower(who)]:
            self._pushes.push(followers, PartyChanged(party.code, views.party_state(party)))

    def hold_chat(self, broadcaster: MatchBroadcaster) -> None:
        """See that the lines which a match's delay still keeps back will reach its spectators."""
        crowd, code = broadcaster.crowd, broadcaster.match.code
        for line in self.party.chat:
            if crowd and crowd.withholds(chat := _chat(code, line)):
                crowd.tell(chat, partial(self._hears_in, code, line))

    def _follow(self, event: Event) -> None:
        self.changed = True
        match event:
            case ev.MatchOpened():
                self._lead_on(event)
            case ev.Banned(by=str()):
                self._remove(event.player)
                self._take_lines_back(event.player)
            case ev.Muted(muted=True):
                self._take_lines_back(event.player)
            case ev.HostsNamed():
                self._welcome(event.hosts)
            case ev.Arrived(member=True):
                self._welcome([event.player])
            case _:
                pass

    def _say(self, lines: Sequence[ev.Said]) -> None:
        """Each connection hears a line once, under the code of the match that it entered last.

        The lines are alike in `public_in`, so all but their speakers hear either all or none.
        """
        crowds, others = self._crowds_and_others()
        for line, (code, crowd) in product(lines, crowds.items()):
            crowd.tell(_chat(code, line), partial(self._hears_in, code, line))

        def told_directly(subscriber: Subscriber, line: ev.Said) -> str | None:
            where = self._where_heard(subscriber, line)
            return None if where in crowds and subscriber in crowds[where].viewers else where

        self._speakers |= (speakers := {line.player for line in lines})
        hearers: defaultdict[tuple[str | None, ...], list[Subscriber]] = defaultdict(list)
        for subscriber in others:
            if self.attendees[subscriber].player in speakers:
                hearers[tuple(told_directly(subscriber, x) for x in lines)].append(subscriber)
            else:
                hearers[(told_directly(subscriber, lines[0]),) * len(lines)].append(subscriber)
        for codes, subscribers in hearers.items():
            heard = (_chat(code, line) for code, line in zip(codes, lines, strict=True) if code)
            self._pushes.push(subscribers, *heard)

    def _hears_in(self, code: str, line: ev.Said, viewer: Viewer) -> bool:
        if viewer.subscriber not in self.attendees or self.aggregate.state is None:
            return False
        speaker = self.party.person(line.player)
        taken_back = speaker.muted or speaker.banned_by is not None
        return not taken_back and self._where_heard(viewer.subscriber, line) == code

    def _where_heard(self, subscriber: Subscriber, line: ev.Said) -> str | None:
        heard = (code for code, seen in self._sights(subscriber) if seen.hears(line))
        follows = self._is_follower(self.attendees[subscriber])
        return next(heard, self.party.match if follows else None)

    def _lead_on(self, opened: ev.MatchOpened) -> None:
        def leads_on(code: str, subscriber: Subscriber) -> bool:
            seen = subscriber in self.attendees and dict(self._sights(subscriber)).get(code)
            return bool(seen and seen.leads_to(opened.settings))

        for broadcaster in self._broadcasters():
            if (code := broadcaster.match.code) != opened.match:
                rematch, leads = pushes.Rematch(code, opened.match), partial(leads_on, code)
                self._pushes.push(filter(leads, broadcaster.players_here), rematch)
                if broadcaster.crowd:
                    broadcaster.crowd.tell(rematch, partial(_is_addressed, leads))

    def _broadcasters(self) -> Iterator[MatchBroadcaster]:
        return filter(None, map(self._broadcaster_of, self.matches))

    def _crowds_and_others(self) -> tuple[dict[str, Spectators], set[Subscriber]]:
        """Each match's crowd, which has a queue of its own, and the attendees to tell directly."""
        crowds = {x.match.code: x.crowd for x in self._broadcasters() if x.crowd}
        others = set(self.attendees).difference(*(x.viewers for x in crowds.values()))
        others.update(*(x.players_here & self.attendees.keys() for x in self._broadcasters()))
        return crowds, others

    def _remove(self, player: str) -> None:
        for subscriber, who in list(self.attendees.items()):
            if who.player == player:
                for broadcaster in self._entered(subscriber):
                    broadcaster.remove(subscriber, player)
                if who.follows:
                    self._send(subscriber, PartyChanged(self.party.code, None))
                self.release(subscriber)

    def _take_lines_back(self, player: str) -> None:
        if player in self._speakers:
            self._speakers.remove(player)
            self._resync(list(self.attendees))

    def _welcome(self, players: Sequence[str]) -> None:
        """A guest who has become a member may now see more of the match that they are in."""
        for player in players:
            self._resync(list(self._guests.pop(player, ())))

    def _resync(self, subscribers: Sequence[Subscriber]) -> None:
        for broadcaster in self._broadcasters():
            resync, crowd = pushes.Resync(broadcaster.match.code), broadcaster.crowd
            self._pushes.push(broadcaster.players_here.intersection(subscribers), resync)
            if crowd:
                self._pushes.push([x for x in subscribers if x in crowd.viewers], resync)

    def _entered(self, subscriber: Subscriber) -> Iterator[MatchBroadcaster]:
        """The matches whose pushes it gets, latest first. A replaced seat gets none."""
        who = self.attendees[subscriber]
        for broadcaster in map(self._broadcaster_of, reversed(who.matches)):
            if broadcaster and broadcaster.holds(subscriber, who.player):
                yield broadcaster

    def _sights(self, subscriber: Subscriber) -> Iterator[tuple[str, view.Sight]]:
        player = self.attendees[subscriber].player
        admission, now = self.party.admission(player), self._clock()
        for broadcaster in self._entered(subscriber):
            yield broadcaster.match.code, view.sight(broadcaster.race, player, now, admission)

    def _is_follower(self, who: Attendee) -> bool:
        return who.follows and self.party.admission(who.player) == "member"

    def _send(self, subscriber: Subscriber, push: Push) -> None:
        self._pushes.push([subscriber], push)


def _chat(code: str, line: ev.Said) -> pushes.Chat:
    return pushes.Chat(code, line.player, line.name, line.text, line.at)


def _is_addressed(wanted: Callable[[Subscriber], bool], viewer: Viewer) -> bool:
    return wanted(viewer.subscriber)
