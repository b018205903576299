"""What a party pushes to its people on this node, wherever in it they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from weakref import WeakSet

from msgspec.structs import replace

from engine.party import Event, Party
from engine.party import events as ev
from engine.party.commands import Command, Depart, Rename
from engine.race import view
from engine.sentences import Sentence, say
from race_server.matches.pushes.spectators import Spectators
from race_server.parties import views, visits
from race_server.parties.offering import Changed, Offering
from race_server.parties.party_type import PartyAggregate
from race_server.parties.room import Room
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.protocol import Push, pushes, state
from race_server.protocol.party import PartyChanged, PartyState
from race_server.protocol.reactions import Reaction
from race_server.runtime.topics import Subscriber, Topic, TopicServices
from race_server.transport.writer import broadcast

# Milliseconds between pushes of the party's state, which lists its people, for each of them.
_PAUSE_A_PERSON = 10
_LONGEST_PAUSE = 2_000


@dataclass(slots=True)
class _Attendee:
    """Why a connection is in the party. `matches` are those that it entered, the latest last."""

    follows: bool = False
    follows_bracket: bool = False
    matches: list[Room] = field(default_factory=list)

    @property
    def stays(self) -> bool:
        return self.follows or self.follows_bracket or bool(self.matches)


class PartyTopic(Topic[Party, Command, Event]):
    """Chat and new matches are pushed as they happen. Changes of the party's state are merged.

    A connection stays subscribed for as long as it follows the party, or is in one of its matches.
    """

    def __init__(self, party: PartyAggregate, services: TopicServices) -> None:
        super().__init__(party, services)
        self._attendees: dict[Subscriber, _Attendee] = {}
        self._matches: WeakSet[Room] = WeakSet()
        # The connections of those who are not members, by player.
        self._guests: dict[str, set[Subscriber]] = {}
        self._speakers: set[tuple[str, str | None]] = set()
        self._next_state_at = 0
        self._offering: Offering | None = None

    def is_followed_by(self, subscriber: Subscriber) -> bool:
        return self._attendees[subscriber].follows

    def follow(self, subscriber: Subscriber) -> None:
        self._attend(subscriber).follows = True

    def unfollow(self, subscriber: Subscriber) -> None:
        if attendee := self._attendees.get(subscriber):
            attendee.follows = False
            if self._offering:
                self._offering.forget(subscriber)
            if not attendee.stays:
                self.unsubscribe(subscriber)

    def follow_bracket(self, subscriber: Subscriber) -> None:
        """It follows the tournament whose party this is, and gets no push from here."""
        self._attend(subscriber).follows_bracket = True

    def leave_bracket(self, subscriber: Subscriber) -> None:
        if attendee := self._attendees.get(subscriber):
            attendee.follows_bracket = False
            if not attendee.stays:
                self.unsubscribe(subscriber)

    def state_for(
        self, services: PartyServices, follower: Subscriber, visited: Visit
    ) -> PartyState:
        """For the reply to a new follower. Changes to it are pushed from now on."""
        self._offering = self._offering or Offering(services, visited, self._offer_changed)
        offer = self._offering.offer(follower)
        return views.party_state(self.state, offer.may, offer.may_for, offer.deals)

    def rights_changed(self, but_for: Room | None = None) -> None:
        for room in self._matches:
            if room is not but_for:
                room.rights_changed()
        if self._offering:
            self._offering.update_soon()

    def enter_match(self, subscriber: Subscriber, match: Room) -> None:
        if match not in (entered := self._attend(subscriber).matches):
            entered.append(match)
            self._matches.add(match)
            match.party = self

    def leave_match(self, subscriber: Subscriber, room: Room) -> None:
        if attendee := self._attendees.get(subscriber):
            attendee.matches = [each for each in attendee.matches if each is not room]
            if not attendee.stays:
                self.unsubscribe(subscriber)

    def hold_chat(self, subscriber: Subscriber, watched: Room) -> None:
        """Queues for a new spectator the lines that the match's delay is still holding back."""
        if watched in self._attendees[subscriber].matches and (crowd := watched.crowd):
            for line in self.state.visible_chat:
                if crowd.withholds(chat := _chat(watched.code, line)):
                    crowd.tell(chat, partial(self._hears_in, watched.code, line))

    def dismiss(self, subscriber: Subscriber, *, is_another_player: bool) -> None:
        if self.is_followed_by(subscriber):
            subscriber.push(PartyChanged(self.code, None))
        self.unsubscribe(subscriber)

    def left(self, subscriber: Subscriber) -> None:
        del self._attendees[subscriber]
        if self._offering:
            self._offering.forget(subscriber)
        if not self.subscribers:
            self._offering = None  # it holds this topic, and so would make a cycle
        self.aggregate.present.pop(subscriber.session, None)
        if others := self._guests.pop(subscriber.player, set()) - {subscriber}:
            self._guests[subscriber.player] = others
        # If this write fails, `correct_party_sessions` makes up for it.
        self.aggregate.submit([Depart(subscriber.player, subscriber.session)])

    def renamed(self, subscriber: Subscriber) -> None:
        self.aggregate.submit([Rename(subscriber.player, subscriber.name)])

    def happened(self, events: Sequence[Event]) -> None:
        self._update_rights(self._bearing_on_rights(events))
        lines: list[ev.Said] = []
        for event in events:
            if lines and not (isinstance(event, ev.Said) and event.public_in == lines[0].public_in):
                self._say(lines)
                lines = []
            if isinstance(event, ev.Said):
                lines.append(event)
            elif isinstance(event, ev.Reacted):
                self._react(event)
            else:
                self._announce(event)
        if lines:
            self._say(lines)

    def rewritten(self) -> None:
        self._speakers = set()
        self.services.push_soon(self._push_state, self._next_state_at)
        self._resync(self.subscribers)

    def _attend(self, subscriber: Subscriber) -> _Attendee:
        if subscriber not in self._attendees:
            self._attendees[subscriber] = _Attendee()
            self.aggregate.present[subscriber.session] = subscriber.player
            if not self.state.person(subscriber.player).member:
                self._guests.setdefault(subscriber.player, set()).add(subscriber)
        return self._attendees[subscriber]

    def _bearing_on_rights(self, events: Sequence[Event]) -> list[Event]:
        """Leaves out reactions, results, and the chat lines that change nobody's rights.

        A result changes only the rights on the party's own page, which come with its new state.
        A line matters if it is the last that its speaker may say, or if it changes who has lines in
        the chat, since a host can delete those.
        """
        party, most_lines = self.state, self.services.limits.chat_lines
        before, self._speakers = self._speakers, {(x.player, x.public_in) for x in party.chat}

        def matters(event: Event) -> bool:
            if isinstance(event, ev.Said):
                return before != self._speakers or party.person(event.player).lines >= most_lines
            return not isinstance(event, ev.Reacted | ev.MatchClosed)

        return list(filter(matters, events))

    def _update_rights(self, events: Sequence[Event]) -> None:
        """A tournament can have 500 heats, so its arrivals and chat update only those concerned."""
        players = [x.player for x in events if isinstance(x, ev.Arrived | ev.Departed | ev.Said)]
        if events and (self.state.opened or len(players) < len(events)):
            self.rights_changed()
        elif players:
            concerned = {*players, *self.state.hosts}
            for subscriber, attendee in self._attendees.items():
                for room in attendee.matches if subscriber.player in concerned else ():
                    room.rights_changed()

    def _announce(self, event: Event) -> None:
        self.services.push_soon(self._push_state, self._next_state_at)
        match event:
            case ev.MatchOpened():
                self._announce_next_match(event)
            case ev.Banned():
                if event.by is not None:
                    self._remove(event.player)
                if any(line.player == event.player for line in self.state.chat):
                    self._resync(self.subscribers)
            case ev.Muted(muted=True):
                self._notify(event.player, say("you_are_muted", "A host has muted you."))
            case ev.Muted():
                self._notify(event.player, say("you_are_unmuted", "You can chat again."))
            case ev.LinesDeleted():
                told = say("lines_deleted", "A host has deleted your lines from the chat.")
                self._notify(event.player, told)
                self._resync(self.subscribers)
            case ev.HostsNamed():
                self._welcome(event.hosts)
            case ev.Arrived(member=True):
                self._welcome([event.player])
            case _:
                pass

    def _push_state(self) -> None:
        if (party := self.aggregate.state) is None:
            return
        pause = min(_LONGEST_PAUSE, _PAUSE_A_PERSON * len(self._attendees))
        self._next_state_at = self.services.clock() + pause
        if self._offering:
            for offer, followers in self._offering.groups():
                shown = views.party_state(party, offer.may, offer.may_for, offer.deals)
                _push(filter(self._gets_state, followers), PartyChanged(party.code, shown))

    def _offer_changed(self, _: Changed) -> None:
        self.services.push_soon(self._push_state, self._next_state_at)

    def _notify(self, player: str, told: Sentence) -> None:
        for subscriber in (each for each in self._attendees if each.player == player):
            code = next((x.code for x in self._pushing_to(subscriber)), self.state.match)
            subscriber.push(pushes.Notice(code or self.code, state.Sentence.of(told)))

    def _say(self, lines: Sequence[ev.Said]) -> None:
        """Pushes each line once to a connection, under the code of the match that it entered last.

        The lines have the same `public_in`, so anyone but a speaker may hear all of them or none.
        """
        crowds, others = self._crowds_and_others()
        for line, (code, crowd) in product(lines, crowds.items()):
            crowd.tell(_chat(code, line), partial(self._hears_in, code, line))

        def told_directly(subscriber: Subscriber, line: ev.Said) -> str | None:
            where = self._where_heard(subscriber, line)
            return None if where in crowds and subscriber in crowds[where].viewers else where

        speakers = {line.player for line in lines}
        hearers: defaultdict[tuple[str | None, ...], list[Subscriber]] = defaultdict(list)
        for subscriber in others:
            if subscriber.player in speakers:
                hearers[tuple(told_directly(subscriber, x) for x in lines)].append(subscriber)
            else:
                hearers[(told_directly(subscriber, lines[0]),) * len(lines)].append(subscriber)
        for codes, subscribers in hearers.items():
            heard = (_chat(code, line) for code, line in zip(codes, lines, strict=True) if code)
            _push(subscribers, *heard)

    def _react(self, event: ev.Reacted) -> None:
        """Pushes a reaction to those in its own match, and not to the rest of the party."""

        def still_stands(_: Subscriber) -> bool:
            sender = self.aggregate.state and self.state.person(event.player)
            return bool(sender and not (sender.muted or sender.is_out))

        name = self.state.person(event.player).name
        shown = Reaction(event.match, event.player, name, event.reaction, event.at)
        in_play = shown if event.seated else replace(shown, reaction="cheer")
        for room in self._matches:
            if room.code == event.match and room.aggregate.state:
                room.tell_reaction(shown, in_play if event.reaches_racers else None, still_stands)

    def _crowds_and_others(self) -> tuple[dict[str, Spectators], set[Subscriber]]:
        """Each match's crowd, which is told as long work, and the attendees to tell directly."""
        crowds = {match.code: match.crowd for match in self._matches if match.crowd}
        others = self.subscribers.difference(*(crowd.viewers for crowd in crowds.values()))
        others.update(*(match.players_here & self.subscribers for match in self._matches))
        return crowds, others

    def _hears_in(self, code: str, line: ev.Said, subscriber: Subscriber) -> bool:
        if subscriber not in self._attendees or self.aggregate.state is None:
            return False
        speaker = self.state.person(line.player)
        taken_back = line.at <= speaker.lines_deleted_at or speaker.banned_by is not None
        return not taken_back and self._where_heard(subscriber, line) == code

    def _where_heard(self, subscriber: Subscriber, line: ev.Said) -> str | None:
        heard = (code for code, seen in self._sights(subscriber) if seen.hears(line))
        return next(heard, self.state.match if self._gets_state(subscriber) else None)

    def _announce_next_match(self, opened: ev.MatchOpened) -> None:
        def may_follow_from(code: str, subscriber: Subscriber) -> bool:
            seen = subscriber in self._attendees and dict(self._sights(subscriber)).get(code)
            return bool(seen and seen.leads_to(opened.settings))

        for match in self._matches:
            if match.code != opened.match:
                rematch = pushes.Rematch(match.code, opened.match)
                may_follow = partial(may_follow_from, match.code)
                _push(filter(may_follow, match.players_here), rematch)
                if match.crowd:
                    match.crowd.tell(rematch, may_follow)

    def _remove(self, player: str) -> None:
        for subscriber in [each for each in self.subscribers if each.player == player]:
            for match in self._pushing_to(subscriber):
                match.remove(subscriber)
            self.dismiss(subscriber, is_another_player=False)

    def _welcome(self, players: Sequence[str]) -> None:
        """A guest who has become a member may now see more of the match that they are in."""
        for player in players:
            self._resync(self._guests.pop(player, ()))

    def _resync(self, subscribers: Iterable[Subscriber]) -> None:
        by_match = defaultdict[str, list[Subscriber]](list)
        for subscriber in subscribers:
            for match in self._pushing_to(subscriber):
                by_match[match.code].append(subscriber)
        for code, in_match in by_match.items():
            _push(in_match, pushes.Resync(code))

    def _pushing_to(self, subscriber: Subscriber) -> list[Room]:
        """The matches whose pushes a connection gets, latest first. A replaced seat gets none."""
        return [x for x in reversed(self._attendees[subscriber].matches) if x.pushes_to(subscriber)]

    def _sights(self, subscriber: Subscriber) -> Iterator[tuple[str, view.Sight]]:
        ties, now = visits.ties(self.state, subscriber), self.services.clock()
        for match in self._pushing_to(subscriber):
            yield match.code, view.sight(match.state, subscriber.player, now, ties)

    def _gets_state(self, subscriber: Subscriber) -> bool:
        follows = self.is_followed_by(subscriber)
        return follows and self.state.ties(subscriber.player).member


def _push(subscribers: Iterable[Subscriber], *messages: Push) -> None:
    broadcast((each.outbox for each in subscribers), *messages)


def _chat(code: str, line: ev.Said) -> pushes.Chat:
    return pushes.Chat(code, line.player, line.name, line.text, line.at)
