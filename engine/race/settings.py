"""The terms of a match: the host's settings, the mode's policy, and the server's limits."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from engine.game import CARDS_IN_GAME
from engine.refusal import Refusal

UndoPolicy = Literal["free", "safe", "off"]
RankBy = Literal["time", "moves"]

DAY = 86_400  # in seconds, as settings are
MINUTE_MS = 60_000
MOST_TEAMS = 8
LEAST_GOAL = 2

RANKED_GOALS = (26, 52, CARDS_IN_GAME)
RANKED_DELAY = 60
# No host can end a ranked race, so the time limit must end one that everybody has left.
RANKED_TIME_LIMIT = 3600
_RANKED_DEFAULTS = {"undo": "safe", "spectator_delay": RANKED_DELAY}


class Settings(NamedTuple):
    """The terms of one race, which its host can change in the lobby. Durations are in seconds."""

    # How long the countdown lasts. 0 starts at once.
    countdown: float = 5
    # How long the race can last.
    time_limit: float = 1200
    # The time left to the others once a person, not a bot or a ghost, has finished. It counts from
    # `won_at` at the earliest.
    grace: float | None = None
    # Cards home to finish, the dealt one included. 26 or 52 makes a sprint.
    goal: int = CARDS_IN_GAME
    # `safe` never goes back past a draw.
    undo: UndoPolicy = "free"
    # How late spectators see the race, and so do racers who are done.
    spectator_delay: float = 0
    # Whether anyone can find the race in the public list.
    public: bool = False
    # How many teams there are, if any.
    teams: int | None = None
    # Ratings move, and the rules are fixed: a new secret deal against the clock, a goal of 26, 52
    # or 104, `safe` undo, a delay of 60 or more, and a time limit of an hour at most. The defaults
    # become `safe` and 60. A setting that breaks these rules is refused.
    ranked: bool = False
    # With `moves`, the fewest moves win and time breaks ties.
    rank_by: RankBy = "time"
    # A new setting goes last.

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with `changes`, not yet checked.

        Friendly and ranked races have different defaults. When `ranked` changes, a setting that was
        left at its default takes the other kind's.
        """
        friendly = {name: self._field_defaults[name] for name in _RANKED_DEFAULTS}
        before = _RANKED_DEFAULTS if self.ranked else friendly
        after = _RANKED_DEFAULTS if changes.get("ranked", self.ranked) else friendly
        defaults = {name: after[name] for name in after if getattr(self, name) == before[name]}
        return self._replace(**{**defaults, **changes})

    def checked(self) -> "Settings":
        """These settings, or a `Refusal` that names the one that is not allowed."""
        for name, (lowest, highest) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not lowest <= value <= highest:
                raise Refusal(
                    "bad_request",
                    "out_of_range",
                    "{setting} must be from {least} to {most}",
                    setting=name,
                    least=lowest,
                    most=highest,
                )
        if self.ranked:
            _require_ranked_terms(self)
        return self


def _require_ranked_terms(settings: Settings) -> None:
    if settings.goal not in RANKED_GOALS:
        raise Refusal("bad_request", "ranked_goal", "a ranked race's goal is 26, 52 or 104 cards")
    if settings.rank_by != "time":
        raise Refusal("bad_request", "ranked_by_time", "a ranked race is against the clock")
    if settings.undo != "safe":
        raise Refusal("bad_request", "ranked_undo", "a ranked race has safe undo")
    if settings.spectator_delay < RANKED_DELAY:
        raise Refusal(
            "bad_request",
            "ranked_delay",
            "a ranked race's spectator delay is at least {least} seconds",
            least=RANKED_DELAY,
        )
    if settings.time_limit > RANKED_TIME_LIMIT:
        raise Refusal(
            "bad_request", "ranked_time_limit", "a ranked race's time limit is an hour at most"
        )


def require_friendly(settings: Settings) -> None:
    """For a race whose deal somebody chose, or which others have played."""
    if settings.ranked:
        raise Refusal(
            "bad_request",
            "ranked_deal",
            "a ranked race needs a new secret deal: no seed, ghosts or daily deal",
        )


RANGES = {
    "countdown": (0, 60),
    "time_limit": (0.1, DAY),
    "grace": (0, DAY),
    "goal": (LEAST_GOAL, CARDS_IN_GAME),
    "spectator_delay": (0, DAY),
    "teams": (2, MOST_TEAMS),
}


class Allowance(NamedTuple):
    """How many moves are free in a race against the clock, and what each further one costs.

    `benchmarks/wasted_moves.py` calibrates it. Other figures would be a new revision.
    """

    moves: int = 70
    per_card: int = 2
    penalty: int = 5000  # milliseconds

    def free_moves(self, goal: int) -> int:
        return self.moves + self.per_card * goal


ALLOWANCE = Allowance()


class MatchPolicy(NamedTuple):
    """How a match behaves. Where an older log has none, it follows from the origin's `kind`.

    Each mode of play chooses a policy, so the rules need no modes. It is fixed when the match is
    created. Times are milliseconds since the epoch. The default is a race among friends. A match
    has no host if it is created with the host `""`.
    """

    # One player's attempt on fixed terms: locked, with no bots, change of settings or rematch. The
    # origin `daily` implies it.
    solo: bool = False
    # It can't be made public, because it links to a match that may be private. The origin `ghost`
    # implies it.
    always_private: bool = False
    # The countdown begins once this many are seated, ready or not. The origin `quick` implies 2.
    starts_with: int | None = None
    # A player who disconnects in the lobby loses the seat. The origin `quick` implies it.
    unseats_absent: bool = False
    # The lobby expires by then, even with players in it. `daily` implies the next UTC midnight.
    lobby_closes_at: int | None = None
    # Until then nobody sees the seed or another's board, even after the finish. The race ends by
    # then too, whatever its time limit. `daily` implies 21 minutes after that midnight.
    sealed_until: int | None = None
    # A heat is for these players only.
    entrants: tuple[str, ...] = ()
    # A heat starts once all its players are seated, or by then with any who are.
    starts_by: int | None = None
    # Other matches play this deal, so it is kept until `Unsealed`, which also ends `sealed_until`.
    # A heat's deal stays closed until then.
    sealed: bool = False
    # The heat does not start by itself: its tournament starts all heats of the round together.
    with_round: bool = False

    @property
    def is_heat(self) -> bool:
        return self.starts_by is not None

    @property
    def is_sealed_for_round(self) -> bool:
        return self.sealed and not self.solo

    @property
    def starts_by_itself(self) -> bool:
        """Whether the start takes no account of who is ready."""
        return self.is_heat or self.starts_with is not None


class RaceLimits(NamedTuple):
    """The most that a server lets one match hold."""

    players: int = 1000
    scripted_players: int = 16
    gesture_moves: int = 128
    seat_actions: int = 5000
    chat_lines: int = 5000
    chat_rate: int = 60


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def day_ends_at(moment: int) -> int:
    """The next UTC midnight."""
    day = milliseconds(DAY)
    return (moment // day + 1) * day
