"""What a client can ask about a match, and which reply each request gets.

A match is one race on one deal. Its `phase` goes from `lobby` through `countdown` and `racing` to
`finished`. Whoever creates it is its host, and joins like anyone else or only watches. A lobby with
nobody connected expires after an hour. Repeating `ready`, `start` or `resign` does no harm.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from race_server.protocol import replies
from race_server.protocol.base import ReplyT_co, Request, about
from race_server.protocol.replies import Ok
from race_server.protocol.subscriptions import Subscription

TOKEN_LENGTH = 200
MOST_ROUNDS = 50

Key = Annotated[str, Meta(max_length=64), about("Any text. A repeat with it does nothing twice.")]
PlayerId = Annotated[str, Meta(max_length=64)]
Seed = Annotated[str, Meta(max_length=256)]
Level = Annotated[int, Meta(ge=1, le=5)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
NextIsPublic = Annotated[
    bool | None,
    about("For a host: whether a new match is public. Null keeps the last one's setting."),
]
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
    """Say who this is, before any other request.

    Sent by anyone.

    Saying it again with the same token changes the name, unless several devices share the player. A
    token may be linked to another player, so `hello` reads the store and can get `unavailable`.
    After any refusal but that and `rate_limited`, show the message and stop: the same `hello` would
    be refused again.
    """

    name: str
    token: Annotated[
        Annotated[str, Meta(max_length=TOKEN_LENGTH)] | None,
        about(
            "The token of an earlier `hello`, or a random one of your own. Without it, the server"
            " makes one."
        ),
    ] = None
    bot: Annotated[bool, about("A program sets this.")] = False


class Ping(Request[replies.Pong]):
    """Ask for the server's time.

    Sent by anyone.

    The reply does not wait behind those of slower requests.
    """


class Races(Request[replies.PublicRaces]):
    """List the public races.

    Sent by anyone.
    """

    subscription: Subscription = None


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
    """Make a match and be its host.

    Sent by anyone.

    Every match but a daily one gets a party. A series is a party with `rounds`.
    """

    key: Key | None = None
    seed: Annotated[
        Seed | None, about("The host's own deal. Without it, the deal is secret and random.")
    ] = None
    bots: Annotated[list[Level] | None, about("A level for each bot to seat.")] = None
    ghosts: Annotated[
        str | None,
        about(
            "A finished match's code: race its recorded players on its deal, with its goal and "
            "`rank_by`. Such a race is never public."
        ),
    ] = None
    daily: Annotated[
        bool,
        about(
            "Get the asker's unfinished attempt at today's deal, or else a new one, to `join` and"
            " `start`. Of the settings, only `countdown` can be given."
        ),
    ] = False
    day: Annotated[
        str | None, about("An open day, such as `2026-12-25`: race the ghosts of its best four.")
    ] = None
    rounds: Annotated[
        Annotated[int, Meta(ge=2, le=MOST_ROUNDS)] | None,
        about("Make a series of this many rounds, and its first round."),
    ] = None
    title: Annotated[str | None, about("The party's title, of up to 80 characters.")] = None
    language: LanguageTag = "en"


class Look(InMatch[replies.Looked]):
    """See a match without entering it.

    Sent by anyone with its code.

    It is never late, whatever the spectator delay.
    """

    subscription: Subscription = None


class Join(InMatch[replies.Joined]):
    """Take a seat, or take it back.

    Sent by anyone with the match's code.

    Joining again resumes the seat, also after the finish. A latecomer joins on the running clock,
    unless the race is locked or ranked.
    """


class Watch(InMatch[replies.Watched]):
    """Follow up to 32 players' boards as a spectator.

    Sent by anyone who is not still racing in the match.

    Watch again to follow others. A player who is done may watch, and keeps the seat.

    A spectator sees the race as it stood `spectator_delay` earlier: the boards, `history`, the
    rows, `ends_at`, the racers' chat and reactions, `phase` and `finished`. Subtract the delay from
    the clock too. The start, who is in the race and `rematch` are not delayed.

    The finish comes once the delay has passed, after the last moves, even to a spectator who comes
    or reconnects after it. Until then their `may` lacks `record` and `review`, except in a heat. A
    player who is done gets the finish at once, and their own row, `ends_at` and chat are never
    late.

    The delay keeps cards from racers, and the result from an audience that wants to wait. The
    result is no secret: `look`, the record, the party's table and the club's pages are never late.
    """

    follow: Annotated[
        list[PlayerId] | None,
        about("The players to follow. Without it, a page in order of joining."),
    ] = None
    offset: Annotated[Count, about("Where that page starts.")] = 0
    skip_delay: Annotated[bool, about("If the race is over, show its finish at once.")] = False
    unseen: Annotated[
        bool,
        about("For an overlay: watch without being at the party. Use a token for this alone."),
    ] = False


class Unwatch(InMatch[Ok]):
    """Stop a spectator's pushes.

    Sent by a spectator.
    """


class Leave(InMatch[Ok]):
    """Leave a match, and stop its pushes.

    Sent by a player.

    Before the start it gives the seat up. After the start it resigns, if this connection has the
    seat.
    """


class Ready(InMatch[Ok]):
    """Get ready for the start.

    Sent by a player, in the lobby.

    The countdown starts at once when two or more are in and all are ready. Otherwise, once two are
    ready, a party's lobby sets `auto_start_at`:

    - While it waits for someone who is there, that is 60 seconds after the last join, first `ready`
      or change of settings, or 30 seconds in a public race. A host who only watches holds nobody
      up.
    - When the last unready player has gone, it is 5 seconds later. Those who are gone lose their
      seats, and can join late.
    """

    ready: Annotated[
        bool, about("False takes it back. From a host, false also gains another full wait.")
    ] = True


class Chat(InMatch[Ok]):
    """Say something to everyone in the match, and in its party.

    Sent by players and hosts at any time, and by spectators except during the race.

    A line is pushed once to each connection that may hear it, under the code of the match that the
    connection entered last, or else of the current match. A kicked player's lines are hidden until
    they are let back in. When lines are hidden, shown again or deleted, everyone gets `resync`.
    """

    text: str
    key: Key | None = None


class Rematch(InMatch[replies.MatchCode]):
    """Get the party's current match, which is a new one if the last has finished.

    Sent by anyone who was in the match or is in its party, after the finish.

    Everyone gets the same match. It has the same settings and bots on a new deal, or the same
    ghosts again. After the last round of a series it starts a new series. Join it before leaving
    the old match, or within 5 seconds.
    """

    public: NextIsPublic = None


class Start(InMatch[Ok]):
    """Start the countdown, alone if need be.

    Sent by the host.
    """


class Settings(WithSettings[Ok]):
    """Change the given settings.

    Sent by the host, in the lobby.

    Changing `goal`, `time_limit`, `grace`, `undo`, `teams`, `rank_by` or `ranked` makes everyone
    unready. Those who were ready get a `notice`.
    """

    match: str


class AddBot(InMatch[Ok]):
    """Seat a bot.

    Sent by the host, in the lobby.
    """

    level: Level
    key: Key | None = None


class Handicap(InMatch[Ok]):
    """Give a player a goal of their own.

    Sent by the host, in a friendly lobby.

    The player gets the `notice` `goal_changed`. In a ranked race it is `bad_request`.
    """

    player: PlayerId
    goal: Annotated[
        int | None, about("Cards home to finish. Null, or the race's goal, lifts the handicap.")
    ]


class EvenOut(InMatch[Ok]):
    """Set everyone's goal from their recent pace.

    Sent by the host, in a friendly lobby.

    It includes those who are still on the last results, and leaves ghosts as they are. If it
    changes nothing, the host gets the `notice` `already_even`, or `no_pace_yet` if nobody has
    raced.
    """


class Lock(InMatch[Ok]):
    """Keep new players out of the party.

    Sent by the host. A guest who stands in can't unlock.

    The lock still lets in the hosts, and those who have had a seat before.
    """

    locked: bool = True


class Kick(InMatch[Ok]):
    """Remove a player, a spectator, a bot or a ghost from the match and its party.

    Sent by the host.

    The player gets `removed`, and can then watch only public matches. If they had finished, their
    result stands. From the countdown of a ranked race to its finish, nobody with a seat can be
    kicked.
    """

    player: PlayerId


class HandOver(InMatch[Ok]):
    """Make another person the host.

    Sent by the owner, who gives the party away, or by a stand-in, who passes that role on.
    """

    player: PlayerId


class End(InMatch[Ok]):
    """Finish the race now.

    Sent by the host, or from `idle_at` by a player who is done.

    A host can't end a ranked race between its countdown and its finish. `idle_at` comes once those
    still racing have done nothing for two minutes, or five in a race for the fewest moves.
    """


class Move(InMatch[replies.Played]):
    """Play a gesture: a list of moves that is applied whole or not at all.

    Sent by a racer.

    One `undo` takes the whole gesture back. Autoplay is the client's work, and an undo never sets
    it off.
    """

    n: Annotated[int, about("The action's number: one more than the seat's last.")]
    moves: Annotated[
        list[str],
        about(
            "In the rules' notation, such as `t3-t7`. A draw can only come last, so that no "
            "refusal tells of an undrawn card."
        ),
    ]
    auto: Annotated[bool, about("Add the moves to the previous gesture, if there is one.")] = False


class Undo(InMatch[replies.Undone]):
    """Take the last gesture back.

    Sent by a racer.

    Under `safe` undo, a gesture that holds a draw can't be taken back.
    """

    n: Annotated[int, about("The action's number: one more than the seat's last.")]


class Rewind(InMatch[replies.Rewound]):
    """Go back to the last position that the solver wins, whatever the undo setting.

    Sent by a racer, from `won_at`.

    It takes a search, so make no move until the reply. It is refused with the key `still_winnable`
    where there is no need, and `no_way_back` if the solver can't win the deal. The moves taken back
    still count, and spectators get it like an undo. It is help, as a `hint` is.
    """

    n: Annotated[int, about("The action's number: one more than the seat's last.")]


class AllowHints(InMatch[Ok]):
    """Let a player have hints before the race has its winner.

    Sent by the host of a friendly race.

    A host can allow themselves only in the lobby. The permission lasts into the rematch.
    """

    player: PlayerId
    allowed: bool = True


class Resign(InMatch[Ok]):
    """Stop racing, and keep the count of cards home.

    Sent by a racer.
    """


class Record(InMatch[replies.RecordPage]):
    """Read a finished match's record, a page at a time.

    Sent by anyone with its code, once its deal is open.

    A record holds no chat of the party, and no invite: `party` is left out, and `origin.ref` of a
    round is null. Where an older match has chat of its own, an outsider gets `(private)` for the
    text of a private line.
    """

    cursor: Annotated[Cursor | None, about("From the page before.")] = None


class Review(InMatch[replies.Reviewed]):
    """Get the solver's review of a finished match.

    Sent by anyone with its code, once its deal is open.

    In a large race, only the asker and a few others get `rescue` and `coaching`.
    """

    player: Annotated[
        PlayerId | None, about("Make sure of this player's `rescue` and `coaching`.")
    ] = None
    early: Annotated[
        bool,
        about(
            "While the deal is closed, review one's own finished attempt. That gives the score, "
            "figures, pauses and detours, but no card, move or par."
        ),
    ] = False


class Deal(Request[replies.Dealt]):
    """Get a deal to play alone.

    Sent by anyone.
    """

    seed: Annotated[
        Seed | None,
        about(
            "Get this seed's par. Without it, the deal is random and proven winnable, and has no "
            "par."
        ),
    ] = None


class Hint(Request[replies.Plan]):
    """Ask what to play on a board.

    Sent by anyone for a board that nobody races on, and by a racer whose `may` lists it.

    Show the plan's first move, and keep the rest for as long as the player follows it. Then hints
    never loop.

    The server knows a race by the cards of the board, whoever asks and on whichever node. A secret
    deal is closed to everyone while it is raced, and the daily deal until it opens. A chosen deal
    is closed to its racers, and to others within eight moves of a connected racer's board.

    From `won_at`, everyone still racing may have hints. Only these use the order of the stock, and
    they never lose the game. There is no help in a ranked race, the daily deal, a posted deal, or a
    heat whose round has other heats. A helped game keeps its place and points, but sets no best
    time and is on no board.
    """

    board: Annotated[dict[str, Any], about("A `Board`, as the server sends them.")]


class KeptRun(Struct):
    """A game played elsewhere.

    A step is the milliseconds since the start, and a text. The text is a gesture's moves with
    spaces between them, with `+` in front for `auto`. It can also be `undo`, `resign`, or `rewind
    12` for so many gestures taken back at once.
    """

    name: str
    steps: list[tuple[Count, str]]
    goal: Annotated[int | None, about("Its own, if it had a handicap.")] = None


class Keep(Request[replies.MatchCode]):
    """Store games played elsewhere as a finished `practice` match, to replay, review and race.

    Sent by anyone.
    """

    seed: Seed
    runs: Annotated[list[KeptRun], Meta(min_length=1)]
    goal: int | None = None
    key: Key | None = None
    own: Annotated[
        bool,
        about(
            "The first run is the asker's, and the rest are ghosts. With false, all are ghosts "
            "and no profile changes."
        ),
    ] = True
    rank_by: Literal["time", "moves"] = "time"
