"""What a host chooses for a race, and the limits that a server sets on all of them."""

from typing import Literal, NamedTuple

from engine.game import CARDS_IN_GAME
from engine.refusal import Refusal

UndoPolicy = Literal["free", "safe", "off"]

DAY = 86_400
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
                raise Refusal("bad_request", f"{name} must be from {lowest} to {highest}")
        return self


_RANGES = {
    "countdown": (0, 60),
    "time_limit": (0.1, DAY),
    "grace": (0, DAY),
    "goal": (2, CARDS_IN_GAME),
    "spectator_delay": (0, DAY),
    "teams": (2, MOST_TEAMS),
}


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
