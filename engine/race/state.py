"""The state of a match at one point in its log. Nothing here is changed in place."""

import struct
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct, structs

from engine.game import CARDS_IN_GAME, Deal
from engine.history import History, PackedRows
from engine.race.actions import Step
from engine.race.events import Finished, Kind, Origin, Said, Status
from engine.race.run import Run
from engine.race.settings import ALLOWANCE, Allowance, MatchPolicy, Settings
from engine.refusal import Refusal

Phase = Literal["lobby", "countdown", "racing", "finished"]


class _Value(Struct, frozen=True, gc=False):
    """The base of the state that each move rebuilds: a named tuple, but several times quicker.

    The garbage collector does not track it, so it must never be part of a cycle.
    """

    def _replace(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


class Entrant(NamedTuple):
    """Who sits in a seat. A bot or a ghost has a `script`: timed moves that the match plays."""

    player: str
    name: str
    kind: Kind
    level: int | None
    script: tuple[Step, ...] | None


class Firsts(PackedRows, frozen=True):
    """When a player first had each count of cards home. Splits and ties go by it.

    Row `n` is for `n` cards. It has the milliseconds since the start, the position in the log,
    and the number of moves made.
    """

    LAYOUT = struct.Struct("<qII")

    def reaching(self, home: int, elapsed: int, position: int, moves: int) -> "Firsts":
        firsts = self
        for _ in range(len(self), home + 1):
            firsts = firsts.add(elapsed, position, moves)
        return firsts


def share_of(home: int, goal: int) -> float:
    """How much of a goal is done, by which players with different goals are compared.

    The card that is dealt home is no progress, so it is the same small share of any goal.
    """
    return home / (goal if home > 1 else CARDS_IN_GAME)


class Seat(_Value, frozen=True):
    """One entrant's place in a match, with their game.

    `goal` is the player's own. `free_moves` is None in a race where moves cost no time. A seat that
    the host `removed` has the status `resigned`.
    """

    number: int
    who: Entrant
    run: Run
    status: Status
    firsts: Firsts
    goal: int
    free_moves: int | None
    removed: bool = False
    resigned_at: int | None = None
    removed_at: int | None = None

    @property
    def time(self) -> int | None:
        """Milliseconds from the start to the goal."""
        return self.run.actions.last.at if self.status == "finished" else None

    @property
    def penalty(self) -> int:
        """The milliseconds that wasted moves add. Undone and automatic moves count too."""
        if self.free_moves is None or self.run.moves <= self.free_moves:
            return 0
        return (self.run.moves - self.free_moves) * ALLOWANCE.penalty

    @property
    def share(self) -> float:
        return share_of(self.run.board.home, self.goal)


class MatchInfo(_Value, frozen=True):
    """A match apart from its seats. An ordinary move reuses it, which keeps moves cheap."""

    match: str
    deal: Deal
    settings: Settings
    origin: Origin
    seed_chosen: bool
    proven: bool | None
    par: int | None
    created_at: int
    creator: str
    host: str
    host_away_since: int | None
    deserted_since: int | None
    seat_numbers: Mapping[str, int]
    sessions: Mapping[str, str]
    chat: History[Said]
    seats_given: int = 0
    scripted: tuple[int, ...] = ()
    ready: frozenset[str] = frozenset()
    banned: frozenset[str] = frozenset()
    # The hosts who removed a player that had made a move.
    hosts_who_kicked: frozenset[str] = frozenset()
    locked: bool = False
    phase: Phase = "lobby"
    starts_at: int | None = None
    started: bool = False
    ends_at: int | None = None
    finish: Finished | None = None
    rematch: str | None = None
    imported: bool = False
    revision: int = 1
    policy: MatchPolicy = MatchPolicy()
    # By seat number, how many milliseconds after the start a late player joined.
    joined_late: Mapping[int, int] = {}
    party: str | None = None
    # The party's owner and co-hosts. Without any, the match has only its `host`.
    hosts: tuple[str, ...] = ()
    awaited: tuple[str, ...] = ()
    # When someone last joined, got ready or changed the settings. The lobby's wait counts from it.
    lobby_changed_at: int = 0
    # When the lobby last lost someone whom it was waiting for.
    unready_left_at: int = 0
    # Who has been ready on these terms. Getting ready a second time does not restart the wait.
    ever_ready: frozenset[str] = frozenset()
    ever_public: bool = False
    # The lines of `chat` that were said while the match was public.
    public_chat: History[Said] = History()
    # Each player's team, seated or not. `chosen_teams` has only those that a person picked.
    teams: Mapping[str, int] = {}
    chosen_teams: Mapping[str, int] = {}
    # Each handicapped player's goal, seated or not, and whether the goals came from evening out.
    goals: Mapping[str, int] = {}
    evened: bool = False
    # The race before this one was lopsided, and no goal has been changed since.
    lopsided: bool = False
    # From when nobody can beat the best finisher. A penalty puts that in the future.
    won_at: int | None = None
    # In a race for the fewest moves that is not yet won, those of the best finisher.
    moves_to_beat: int | None = None
    # The players whom a host allows hints, and by seat number when each first had any help.
    hints_for: frozenset[str] = frozenset()
    helped: Mapping[int, int] = {}

    @property
    def allowance(self) -> Allowance | None:
        """None if wasted moves cost no time: before revision 3, or in a race for the fewest."""
        return ALLOWANCE if self.revision >= 3 and self.settings.rank_by == "time" else None

    def goal_of(self, player: str) -> int:
        return self.goals.get(player, self.settings.goal)

    def free_moves_of(self, player: str) -> int | None:
        return self.allowance.free_moves(self.goal_of(player)) if self.allowance else None

    def is_host(self, player: str) -> bool:
        return player == self.host or player in self.hosts

    @property
    def owner(self) -> str:
        return self.hosts[0] if self.hosts else self.host


class Race(_Value, frozen=True):
    """The whole state of a match: the fold of its events.

    `at` is the time of the last event and `length` the number of events. `due` is when something
    next happens by itself: 0 for at once, None for never.
    """

    info: MatchInfo
    seats: Mapping[int, Seat]
    at: int
    length: int
    due: int | None
    # These two are cached so that a bot's move can update `due` without a look at every seat.
    # The time and the seat of each racing bot's or ghost's next step, earliest first.
    next_steps: tuple[tuple[int, int], ...] = ()
    # How many racers are not bots or ghosts played by the match.
    live_racers: int = 0

    def __hash__(self) -> int:
        """Cheap, so that `lru_cache` can share a view of this state among its viewers."""
        return hash((self.info.match, self.length))

    def seat_of(self, player: str) -> Seat | None:
        number = self.info.seat_numbers.get(player)
        return None if number is None else self.seats[number]

    def own_seat(self, player: str) -> Seat:
        """The seat of the player who asks; refuses one who has none, or whom a script plays."""
        number = self.info.seat_numbers.get(player)
        if number is None:
            raise Refusal("forbidden", "no_seat", "you have no seat in this race: join it first")
        seat = self.seats[number]
        if seat.who.script is not None:
            raise Refusal(
                "forbidden", "seat_is_recorded", "your seat in this race plays a recorded game"
            )
        return seat
