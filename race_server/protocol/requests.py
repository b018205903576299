"""What a client can ask, as checked types. A request's `type` is its class's name in snake case."""

import re
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

MOST_ROUNDS = 50

Key = Annotated[str, Meta(max_length=64)]
PlayerId = Annotated[str, Meta(max_length=64)]
Seed = Annotated[str, Meta(max_length=256)]
Level = Annotated[int, Meta(ge=1, le=5)]
Count = Annotated[int, Meta(ge=0, le=2**31)]


class Request(Struct, kw_only=True):
    @classmethod
    def type_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class InMatch(Request, kw_only=True):
    match: str


class Hello(Request):
    name: str
    token: Annotated[str, Meta(max_length=200)] | None = None
    bot: bool = False


class Ping(Request):
    pass


class Races(Request):
    pass


class WithSettings(Request, kw_only=True):
    countdown: float | UnsetType = UNSET
    time_limit: float | UnsetType = UNSET
    grace: float | UnsetType | None = UNSET
    goal: int | UnsetType = UNSET
    undo: Literal["free", "safe", "off"] | UnsetType = UNSET
    spectator_delay: float | UnsetType = UNSET
    public: bool | UnsetType = UNSET

    def changes(self) -> dict[str, Any]:
        """The settings that were given."""
        values = ((name, getattr(self, name)) for name in WithSettings.__struct_fields__)
        return {name: value for name, value in values if value is not UNSET}


class Create(WithSettings):
    key: Key | None = None
    seed: Seed | None = None
    bots: list[Level] | None = None
    ghosts: str | None = None
    daily: bool = False
    day: str | None = None
    rounds: Annotated[int, Meta(ge=2, le=MOST_ROUNDS)] | None = None


class Look(InMatch):
    pass


class Join(InMatch):
    pass


class Watch(InMatch):
    follow: list[PlayerId] | None = None
    offset: Count = 0


class Unwatch(InMatch):
    pass


class Leave(InMatch):
    pass


class Ready(InMatch):
    ready: bool = True


class Chat(InMatch):
    text: str
    key: Key | None = None


class Rematch(InMatch):
    pass


class Start(InMatch):
    pass


class Settings(WithSettings):
    match: str


class AddBot(InMatch):
    level: Level
    key: Key | None = None


class Lock(InMatch):
    locked: bool = True


class Kick(InMatch):
    player: PlayerId


class HandOver(InMatch):
    player: PlayerId


class End(InMatch):
    pass


class Move(InMatch):
    n: int
    moves: list[str]
    auto: bool = False


class Undo(InMatch):
    n: int


class Resign(InMatch):
    pass


class Record(InMatch):
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,10}\.[0-9]{1,10}\.[0-9a-f]{8}$")] | None = None


class Review(InMatch):
    player: PlayerId | None = None


class Deal(Request):
    seed: Seed | None = None


class Hint(Request):
    board: dict[str, Any]


class KeptRun(Struct):
    name: str
    steps: list[tuple[Count, str]]


class Keep(Request):
    seed: Seed
    runs: Annotated[list[KeptRun], Meta(min_length=1)]
    goal: int | None = None
    key: Key | None = None
