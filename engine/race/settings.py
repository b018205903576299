"""The terms of a match: the host's settings, the mode's policy, and the server's limits."""

from typing import Literal, NamedTuple

from engine.game import CARDS_IN_GAME
from engine.refusal import Refusal

UndoPolicy = Literal["free", "safe", "off"]

DAY = 86_400  # in seconds, as settings are
MINUTE_MS = 60_000
MOST_TEAMS = 8


class Settings(NamedTuple):
    """The terms of one race, which its host can change in the lobby. Durations are in seconds."""

    countdown: float = 5
    time_limit: float = 1200
    grace: float | None = None
    goal: int = CARDS_IN_GAME
    undo: UndoPolicy = "free"
    spectator_delay: float = 0
    public: bool = False
    teams: int | None = None

    def checked(self) -> "Settings":
        """These settings, or a `Refusal` that names the one out of range."""
        for name, (lowest, highest) in _RANGES.items():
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
        return self


_RANGES = {
    "countdown": (0, 60),
    "time_limit": (0.1, DAY),
    "grace": (0, DAY),
    "goal": (2, CARDS_IN_GAME),
    "spectator_delay": (0, DAY),
    "teams": (2, MOST_TEAMS),
}


class MatchPolicy(NamedTuple):
    """How a match behaves. Each mode of play chooses a policy, so the rules need no modes.

    It is fixed when the match is created. Times are milliseconds since the epoch.
    The default is a race among friends. A match has no host if it is created with the host `""`.
    """

    # One player's attempt on fixed terms: locked, with no bots, change of settings or rematch.
    solo: bool = False
    # It can't be made public, because it links to a match that may be private.
    always_private: bool = False
    # The countdown begins once this many are seated, ready or not.
    starts_with: int | None = None
    # A player who disconnects in the lobby loses the seat.
    unseats_absent: bool = False
    # The lobby expires by then, even with players in it.
    lobby_closes_at: int | None = None
    # Until then nobody sees the seed or another's board, even after the finish.
    sealed_until: int | None = None
    # A heat is for these players only. It starts once all are seated, or by then with any who are.
    entrants: tuple[str, ...] = ()
    starts_by: int | None = None
    # Other matches play this deal, so it stays closed after the finish, until `Unsealed`.
    sealed: bool = False

    @property
    def is_heat(self) -> bool:
        return self.starts_by is not None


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
