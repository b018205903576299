"""What a client can ask about a match, and which reply each request gets."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from race_server.protocol import replies
from race_server.protocol.base import ReplyT_co, Request, about
from race_server.protocol.replies import Ok

TOKEN_LENGTH = 200
MOST_ROUNDS = 50

Key = Annotated[str, Meta(max_length=64)]
PlayerId = Annotated[str, Meta(max_length=64)]
Seed = Annotated[str, Meta(max_length=256)]
Level = Annotated[int, Meta(ge=1, le=5)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
NextIsPublic = Annotated[bool | None, about("For a host. Null keeps the last match's setting.")]
Cursor = Annotated[str, Meta(pattern=r"^[0-9]{1,10}\.[0-9]{1,10}\.[0-9a-f]{8}$")]


class InMatch(Request[ReplyT_co], kw_only=True):
    """A request about the match with this code."""

    match: str


LanguageTag = Annotated[
    str,
    Meta(
        pattern="^[A-Za-z0-9-]{2,35}$",
        description="The language of its links' previews: en, es, fr, de, zh-Hans or ar.",
    ),
]


class Hello(Request[replies.Welcome]):
    """Say who this is, before anything else. Without a `token`, the server makes one."""

    name: str
    token: Annotated[str, Meta(max_length=TOKEN_LENGTH)] | None = None
    bot: bool = False


class Ping(Request[replies.Pong]):
    """Ask for the server's time. The reply overtakes those of slower requests."""


class Races(Request[replies.PublicRaces]):
    """List the public races."""


class WithSettings(Request[ReplyT_co], kw_only=True):
    """A request that can give a race's settings. Durations are in seconds."""

    countdown: float | UnsetType = UNSET
    time_limit: float | UnsetType = UNSET
    grace: float | UnsetType | None = UNSET
    goal: int | UnsetType = UNSET
    undo: Literal["free", "safe", "off"] | UnsetType = UNSET
    spectator_delay: float | UnsetType = UNSET
    public: bool | UnsetType = UNSET
    teams: int | UnsetType | None = UNSET
    ranked: bool | UnsetType = UNSET
    rank_by: Literal["time", "moves"] | UnsetType = UNSET

    def changes(self) -> dict[str, Any]:
        """The settings that were given."""
        values = ((name, getattr(self, name)) for name in WithSettings.__struct_fields__)
        return {name: value for name, value in values if value is not UNSET}


class Create(WithSettings[replies.Created]):
    """Make a match and be its host. `seed`, `ghosts`, `daily`, `day` or `rounds` picks the deal."""

    key: Key | None = None
    seed: Seed | None = None
    bots: list[Level] | None = None
    ghosts: str | None = None
    daily: bool = False
    day: str | None = None
    rounds: Annotated[int, Meta(ge=2, le=MOST_ROUNDS)] | None = None
    title: str | None = None
    language: LanguageTag = "en"


class Look(InMatch[replies.Looked]):
    """See a match without entering it."""


class Join(InMatch[replies.Joined]):
    """Take a seat, or take it back."""


class Watch(InMatch[replies.Watched]):
    """Follow the boards of the players in `follow`, or else a page that starts at `offset`."""

    follow: list[PlayerId] | None = None
    offset: Count = 0
    skip_delay: Annotated[bool, about("If the race is over, show that whatever its delay.")] = False
    unseen: Annotated[bool, about("For an overlay: watch without being at the party.")] = False


class Unwatch(InMatch[Ok]):
    """Stop a spectator's pushes."""


class Leave(InMatch[Ok]):
    """Give the seat up before the start, or resign after it, and stop the pushes."""


class Ready(InMatch[Ok]):
    """Get ready. The countdown starts once two or more are in and all are ready."""

    ready: bool = True


class Chat(InMatch[Ok]):
    """Say something to everyone in the match, and in its party."""

    text: str
    key: Key | None = None


class Rematch(InMatch[replies.MatchCode]):
    """Ask for the next match after the finish. It is the same for everyone."""

    public: NextIsPublic = None


class Start(InMatch[Ok]):
    """Start the countdown, as the host."""


class Settings(WithSettings[Ok]):
    """Change the given settings, as the host in the lobby."""

    match: str


class AddBot(InMatch[Ok]):
    """Seat a bot, as the host in the lobby."""

    level: Level
    key: Key | None = None


class Handicap(InMatch[Ok]):
    """Give a player a goal of their own, as the host in the lobby. Null lifts it."""

    player: PlayerId
    goal: int | None


class EvenOut(InMatch[Ok]):
    """Set everyone's goal from their recent pace, as the host in the lobby."""


class Lock(InMatch[Ok]):
    """Keep new players out, as the host."""

    locked: bool = True


class Kick(InMatch[Ok]):
    """Remove a player, a spectator, a bot or a ghost from the match and its party, as the host."""

    player: PlayerId


class HandOver(InMatch[Ok]):
    """Make another person the host. From the party's owner, that gives the party away."""

    player: PlayerId


class End(InMatch[Ok]):
    """Finish the race now: as the host, or from `idle_at` as a player who is done."""


class Move(InMatch[replies.Played]):
    """Play a gesture, whole or not at all, as action `n`. `auto` adds it to the one before."""

    n: int
    moves: list[str]
    auto: bool = False


class Undo(InMatch[replies.Undone]):
    """Take the last gesture back, as action `n`."""

    n: int


class Rewind(InMatch[replies.Rewound]):
    """Once the race has its winner, go back to the last position that can be won, as action `n`."""

    n: int


class AllowHints(InMatch[Ok]):
    """As the host of a friendly race, let a player have hints before it has its winner."""

    player: PlayerId
    allowed: bool = True


class Resign(InMatch[Ok]):
    """Stop racing, and keep the count of cards home."""


class Record(InMatch[replies.RecordPage]):
    """Read a finished match's record, a page at a time."""

    cursor: Cursor | None = None


class Review(InMatch[replies.Reviewed]):
    """Review a finished match. Naming a `player` makes sure of that one's rescue."""

    player: PlayerId | None = None
    early: Annotated[
        bool, about("While the deal is closed, take what can be said of one's own attempt.")
    ] = False


class Deal(Request[replies.Dealt]):
    """Get a seed's par, or without a seed a random deal that is proven winnable."""

    seed: Seed | None = None


class Hint(Request[replies.Plan]):
    """Ask what to play on a board that nobody is racing on, or as a racer who may have hints."""

    board: dict[str, Any]


class KeptRun(Struct):
    """A game played elsewhere. A step is milliseconds since the start, and what was done."""

    name: str
    steps: list[tuple[Count, str]]
    goal: Annotated[int | None, about("Its own, if it had a handicap.")] = None


class Keep(Request[replies.MatchCode]):
    """Store games as a finished match. The runs are ghosts, but for the first if it is `own`."""

    seed: Seed
    runs: Annotated[list[KeptRun], Meta(min_length=1)]
    goal: int | None = None
    key: Key | None = None
    own: bool = True
    rank_by: Literal["time", "moves"] = "time"
