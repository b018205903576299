"""The state of a party. However long its log grows, this stays within the bounds below."""

from typing import NamedTuple

from engine.party.events import Founded, MatchClosed, MatchOpened, Said
from engine.race.view import Admission

MOST_PEOPLE = 2000
MOST_HOSTS = 16
SESSIONS_KEPT = 8
LINES_KEPT = 200
MATCHES_KEPT = 100
SERIES_KEPT = 20


class Person(NamedTuple):
    """Someone whom a party knows: a member, or a guest of one of its public matches.

    Anyone once `seated` gets past the lock. `lines` counts their chat since the match in hand was
    opened, and `said_at` holds the times of their last minute's lines.
    """

    name: str = ""
    member: bool = False
    seated: bool = False
    seen_at: int = 0
    sessions: tuple[str, ...] = ()
    banned_by: str | None = None
    muted: bool = False
    lines: int = 0
    said_at: tuple[int, ...] = ()


class Party(NamedTuple):
    """The state of a party: the fold of its events. `at` is the time of the last event."""

    founded: Founded
    at: int
    title: str | None
    # The owner, then the co-hosts.
    hosts: tuple[str, ...]
    people: dict[str, Person]
    locked: bool = False
    chat: tuple[Said, ...] = ()
    # The latest match, how many have been opened, and whether the latest has its result.
    in_hand: MatchOpened | None = None
    opened: int = 0
    closed: bool = True
    # The matches that were raced. The table adds up the last `counted`: an evening or a series.
    played: tuple[MatchClosed, ...] = ()
    counted: int = 0
    # The codes of the series before the current one, oldest first.
    past_series: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        return self.founded.party

    @property
    def owner(self) -> str:
        return self.hosts[0]

    @property
    def match(self) -> str | None:
        return self.in_hand.match if self.in_hand else None

    @property
    def series(self) -> str | None:
        """The code of the current series. A party's first series has the party's code."""
        if self.in_hand:
            return self.in_hand.series
        return self.code if self.founded.rounds else None

    @property
    def series_is_over(self) -> bool:
        return self.founded.rounds is not None and self.counted >= self.founded.rounds

    @property
    def counted_matches(self) -> tuple[MatchClosed, ...]:
        return self.played[len(self.played) - self.counted :]

    def person(self, player: str | None) -> Person:
        return self.people.get(player or "", _STRANGER)

    def is_overlay(self, player: str) -> bool:
        """Whether this is a broadcast overlay: a member without a name, who is on no list."""
        person = self.person(player)
        return person.member and not person.name and player not in self.hosts

    def admission(self, player: str | None) -> Admission:
        person = self.person(player)
        if person.banned_by is not None:
            return "barred"
        return "member" if person.member else "barred" if self.locked else "invitable"


_STRANGER = Person()
