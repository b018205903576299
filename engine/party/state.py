"""The state of a party. However long its log grows, this stays within the bounds below."""

from typing import Literal, NamedTuple

from engine.party.events import (
    DealClosed,
    DealPosted,
    Founded,
    MatchClosed,
    MatchOpened,
    Reacted,
    Said,
)
from engine.race.events import Kind
from engine.race.scoring.attempts import Figures
from engine.race.settings import MINUTE_MS
from engine.race.view import Ties

MOST_PEOPLE = 2000
MOST_HOSTS = 16
MOST_OVERLAYS = 64
SESSIONS_KEPT = 8
LINES_KEPT = 200
MATCHES_KEPT = 100
SERIES_KEPT = 20
MOST_OPEN_DEALS = 5
CLOSED_DEALS_KEPT = 10
MOST_ATTEMPTS = 200
SEASONS_KEPT = 200
HAPPENINGS_KEPT = 100
# A race that ends this long after the one before begins a new evening, with a new table.
NIGHT = 8 * 60 * MINUTE_MS
# Milliseconds for which a reaction counts against the limits.
REACTION_WINDOW = 10_000


class Absence(NamedTuple):
    since: int = 0
    until: int = 0


class Person(NamedTuple):
    """Someone whom a party knows: a member, or a guest of one of its public matches.

    Anyone once `seated` gets past the lock. `lines` counts their chat since the current match was
    opened, and `said_at` holds the times of their last minute's lines. `expelled` is the operator's
    ban or an erasure, and `banned_by` a host's ban. A member's news is of their last `absence`, or
    while they are away, of the time since `left_at`.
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
    expelled: bool = False
    lines_deleted_at: int = -1
    left_at: int = 0
    absence: Absence = Absence()

    @property
    def is_out(self) -> bool:
        return self.expelled or self.banned_by is not None

    @property
    def is_absent_member(self) -> bool:
        return self.member and not (self.is_out or self.sessions)


class Attempt(NamedTuple):
    """A player's latest match at a posted deal. It has `figures` once it has been played."""

    match: str
    number: int
    name: str
    is_under_way: bool = True
    figures: Figures | None = None
    kind: Kind = "person"
    void: bool = False


class PostedDeal(NamedTuple):
    """`early_members` were in the party at the posting. They are kept until the deal closes."""

    posted: DealPosted
    attempts: dict[str, Attempt]
    early_members: frozenset[str]
    time_is_up: bool = False
    closed: DealClosed | None = None
    revealed: bool = False

    @property
    def code(self) -> str:
        return self.posted.deal

    @property
    def is_open(self) -> bool:
        return not (self.time_is_up or self.closed)

    def has_played(self, player: str) -> bool:
        return player in self.attempts and self.attempts[player].figures is not None


class Tally(NamedTuple):
    """One member's season. `evenings` and `deals` say how many gave them each number of points.

    They got `last_points` on the evening with the number `last_evening`.
    """

    name: str
    kind: Kind
    wins: int
    evenings: dict[int, int]
    deals: dict[int, int]
    last_evening: int = 0
    last_points: int = 0


class Season(NamedTuple):
    """`evenings` and `deals` count those that gave points. `raced_at` is the last such race."""

    number: int
    began_at: int
    evenings: int = 0
    deals: int = 0
    raced_at: int | None = None
    tallies: dict[str, Tally] = {}  # noqa: RUF012 (never changed in place)

    def __hash__(self) -> int:
        """Cheap, so that `lru_cache` can share a view of this state among its viewers."""
        return hash((self.began_at, self.raced_at, self.deals))


class Champion(NamedTuple):
    player: str
    name: str


class PastSeason(NamedTuple):
    number: int
    began_at: int
    ended_at: int
    champions: tuple[Champion, ...]
    points: int


class Happening(NamedTuple):
    """Something to tell those who were away. `player` did it or won it, if any one player did."""

    at: int
    kind: Literal["raced", "posted", "played", "closed", "season", "joined"]
    player: str
    match: str | None = None


class Party(NamedTuple):
    """The state of a party: the fold of its events. `at` is the time of the last event."""

    founded: Founded
    at: int
    title: str | None
    # The owner, then the co-hosts. A quick race's party has none until its rematch.
    hosts: tuple[str, ...]
    people: dict[str, Person]
    season: Season
    locked: bool = False
    chat: tuple[Said, ...] = ()
    # The latest match, how many have been opened, and whether the latest has its result.
    current: MatchOpened | None = None
    opened: int = 0
    closed: bool = True
    # The matches that were raced. The table adds up the last `counted`: an evening or a series.
    played: tuple[MatchClosed, ...] = ()
    counted: int = 0
    # The codes of the series before the current one, oldest first.
    past_series: tuple[str, ...] = ()
    overlay_code: str | None = None
    # The overlays that have been admitted, and whether each came by an invite.
    overlays: dict[str, bool] = {}  # noqa: RUF012 (never changed in place)
    reactions: tuple[Reacted, ...] = ()
    # Oldest first: those that are not yet revealed, and the latest of the others.
    deals: tuple[PostedDeal, ...] = ()
    past_seasons: tuple[PastSeason, ...] = ()
    happenings: tuple[Happening, ...] = ()

    def __hash__(self) -> int:
        """Cheap, so that `lru_cache` can share a view of this state among its viewers."""
        return hash((self.code, self.at))

    @property
    def code(self) -> str:
        return self.founded.party

    @property
    def owner(self) -> str:
        return self.hosts[0] if self.hosts else ""

    @property
    def never_had_hosts(self) -> bool:
        return not (self.hosts or self.founded.owner or self.opened > 1)

    @property
    def match(self) -> str | None:
        return self.current.match if self.current else None

    @property
    def series(self) -> str | None:
        """The code of the current series. A party's first series has the party's code."""
        if self.current:
            return self.current.series
        return self.code if self.founded.rounds else None

    @property
    def series_is_over(self) -> bool:
        return self.founded.rounds is not None and self.counted >= self.founded.rounds

    @property
    def counted_matches(self) -> tuple[MatchClosed, ...]:
        return self.played[len(self.played) - self.counted :]

    def deal(self, code: str | None) -> PostedDeal | None:
        return next((deal for deal in self.deals if deal.code == code), None)

    @property
    def has_sealed_deal(self) -> bool:
        return not all(deal.revealed for deal in self.deals)

    def person(self, player: str | None) -> Person:
        return self.people.get(player or "", _STRANGER)

    @property
    def visible_chat(self) -> list[Said]:
        """The lines of someone who was removed are hidden until they are let back in."""
        return [line for line in self.chat if self.person(line.player).banned_by is None]

    @property
    def has_players_present(self) -> bool:
        players = (x for id, x in self.people.items() if x.seated or id in self.hosts)
        return any(person.sessions for person in players)

    def ties(self, player: str | None, showed_invite: bool | None = None) -> Ties:
        """`showed_invite` is False for a connection that has only watched, and None for neither."""
        person, overlay = self.person(player), self.overlays.get(player or "")
        banned = person.banned_by is not None
        barred = banned or (self.locked and not person.member)
        return Ties(
            member=person.member and not banned,
            invited=bool(overlay or (showed_invite and not barred)),
            barred=barred,
            known=player in self.people or showed_invite is not None,
            overlay=overlay is not None,
            match_codes_invite=self.overlay_code is None,
        )


_STRANGER = Person()
