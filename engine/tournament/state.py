"""The state of a tournament at one point in its log. Nothing here is changed in place."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from engine.tournament.events import Created, Finished
from engine.tournament.terms import Terms

Phase = Literal["signup", "running", "finished"]


class Entrant(NamedTuple):
    """A bot has a `level`. `seed` counts from 1, and is 0 until the start."""

    name: str
    level: int | None = None
    seed: int = 0


class Heat(NamedTuple):
    """One race of a round, or a bye. It gets a `deal`, a `match`, a start and then an `order`.

    No two have the same `number`, and one that is raced again gets a new one.
    """

    number: int
    players: tuple[str, ...]
    advance: int
    is_final: bool
    deal: str | None = None
    match: str | None = None
    starts_by: int | None = None
    # False for a match of format 2, which starts by itself.
    with_round: bool = True
    starts_at: int | None = None
    # How many people were in its lobby at the start.
    present: int | None = None
    order: tuple[str, ...] | None = None
    ended_at: int | None = None
    is_tied: bool = False
    # It was decided without a race, since one player at most was left in it.
    is_unraced: bool = False
    # Rivals began the race and left, and its winner reached the goal.
    is_earned: bool = False

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1 and not self.is_final

    @property
    def is_waiting(self) -> bool:
        """Whether it has yet to be started with its round."""
        return self.with_round and self.starts_at is None and not self.is_over

    @property
    def is_walkover(self) -> bool:
        """Whether those who went through had nobody to beat."""
        return not (self.is_bye or self.is_earned) and 0 < len(self.order or ()) <= self.advance

    @property
    def is_over(self) -> bool:
        return self.order is not None

    @property
    def advanced(self) -> tuple[str, ...]:
        return (self.order or ())[: self.advance]


class Tournament(NamedTuple):
    """The fold of a tournament's events. `at` is the time of the last, and `length` their number.

    A heat's match is `sealed` until its round ends, and then `to_reveal` until it has been told.
    `entrants` are in order of entry, and once `seeded` in order of seed.
    """

    created: Created
    at: int
    entrants: Mapping[str, Entrant]
    terms: Terms
    owner_name: str
    owner_barred: bool = False
    edits: int = 0
    edited_at: int | None = None
    length: int = 1
    began_at: int | None = None
    seeded: bool = False
    paused: bool = False
    # Those who left after the start, for any reason.
    gone: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    banned: frozenset[str] = frozenset()
    rounds: tuple[tuple[Heat, ...], ...] = ()
    rounds_ended: int = 0
    heats_drawn: int = 0
    # When heats were last opened, or their wait began again.
    waiting_since: int = 0
    sealed: frozenset[str] = frozenset()
    to_reveal: frozenset[str] = frozenset()
    voided: frozenset[str] = frozenset()
    finish: Finished | None = None

    def __hash__(self) -> int:
        """Cheap, so that `lru_cache` can share a view of this state among its viewers."""
        return hash((self.code, self.length))

    @property
    def code(self) -> str:
        return self.created.tournament

    @property
    def owner(self) -> str:
        return self.created.owner

    @property
    def phase(self) -> Phase:
        return "finished" if self.finish else "signup" if self.began_at is None else "running"

    @property
    def cancelled(self) -> bool:
        return self.finish is not None and self.finish.cancelled

    @property
    def latest_round(self) -> tuple[Heat, ...]:
        return self.rounds[-1] if self.rounds else ()

    @property
    def open_heats(self) -> list[Heat]:
        """The heats of the latest round that have not ended."""
        return [] if self.finish else [heat for heat in self.latest_round if not heat.is_over]

    @property
    def starts_by(self) -> int | None:
        """When the break ends, if some heats are open and waiting."""
        return max(
            (x.starts_by for x in self.open_heats if x.is_waiting and x.starts_by), default=None
        )

    @property
    def is_on_hold(self) -> bool:
        """Whether the organiser's pause has begun. It lets the current heats end first."""
        return self.paused and self.phase == "running" and not self.open_heats

    @property
    def set_aside(self) -> frozenset[str]:
        """Matches that have left the bracket: raced again, or of a round that was dropped."""
        drawn = (heat.match for heats in self.rounds for heat in heats)
        return (self.voided | self.sealed | self.to_reveal).difference(drawn)

    @property
    def field(self) -> list[str]:
        """Who is still in, in the order of `entrants`."""
        left = {
            player
            for heat in self.latest_round
            for player in (heat.advanced if heat.is_over else heat.players)
        }
        return [x for x in self.entrants if (x in left or not self.rounds) and x not in self.gone]

    def remaining(self, heat: Heat) -> list[str]:
        """The players of a heat who have not left the tournament."""
        return [player for player in heat.players if player not in self.gone]

    def has_raced(self, player: str) -> bool:
        heats = (x for heats in self.rounds for x in heats if not (x.is_bye or x.is_unraced))
        return any(player in (heat.order or ()) for heat in heats)

    def names_of(self, player: str) -> set[str]:
        """What a player is called here, as an entrant and as the owner."""
        names = {self.entrants[player].name} if player in self.entrants else set()
        return names | {self.owner_name} if player == self.owner else names

    def heat_of(self, player: str) -> Heat | None:
        """The unfinished heat that a player is to race in."""
        own = (heat for heat in self.open_heats if player in heat.players)
        return None if player in self.gone else next(own, None)
