"""The parts of a match's state, as the protocol describes them."""

from typing import Literal

from msgspec import Struct

Phase = Literal["lobby", "countdown", "racing", "finished"]


class Player(Struct, frozen=True):
    """A row of the lobby or the standings. `time` is milliseconds from the start to the goal."""

    player: str
    name: str
    kind: str
    level: int | None
    ready: bool
    connected: bool
    status: str
    home: int
    moves: int
    place: int
    time: int | None


class Settings(Struct, frozen=True):
    """Durations are in seconds."""

    countdown: float
    time_limit: float
    grace: float | None
    goal: int
    undo: str
    spectator_delay: float
    public: bool


class ChatLine(Struct, frozen=True):
    player: str
    name: str
    text: str
    at: int
