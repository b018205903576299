"""The answers to the requests in `club_requests`."""

from typing import Annotated

from msgspec import UNSET, Struct

from race_server.protocol.attempts import AttemptBoard, AttemptRow
from race_server.protocol.base import Reply, about
from race_server.protocol.state import (
    Ended,
    Kind,
    OriginKind,
    Outcome,
    Penalty,
    Phase,
    Sentence,
    Status,
    Time,
)
from race_server.protocol.teams import TeamTable


class Daily(AttemptBoard):
    """A day's board."""

    day: str
    today: str
    ends_at: Time
    opens_at: Time
    open: Annotated[bool, about("Whether nobody can play it as the daily deal any more.")]
    seed: Annotated[str | None, about("Null until the day is open.")]
    played: Annotated[bool, about("Whether the asker's counting attempt is used.")]
    streak: Annotated[int, about("The asker's own, as of today.")]
    trust: Annotated[Sentence, about("Says that the board can't tell who has seen the deal.")]
    share: Annotated[str | None, about("The asker's result, as a line to post.")]
    picture: Annotated[list[str], about("The lines to post under `share`.")]
    own_match: Annotated[str | None, about("The attempt that `you` tells of, to `review`.")]


class ArchivedDay(Struct, frozen=True):
    """A day that has been played, and its best attempt."""

    day: str
    open: bool
    total: Annotated[int, about("How many played it.")]
    best: AttemptRow | None


class Archive(Reply):
    """The past days that have been played, newest first."""

    total: int
    days: list[ArchivedDay]


class SeriesRow(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A player's score in a series. `places` has one for each round, null where it was missed."""

    place: int
    player: str
    name: str
    kind: Kind
    points: int
    wins: int
    places: list[int | None]
    team: Annotated[int | None, about("In the player's latest race, if that had teams.")] = None
    result: Sentence


class Series(Reply):
    """How a series stands. `match` and `phase` are the latest round's."""

    series: str
    rounds: Annotated[int, about("How many it has in all.")]
    played: Annotated[int, about("How many of them have been played.")]
    match: str | None
    phase: Phase
    finished: bool
    matches: Annotated[list[str], about("The codes of those rounds.")]
    table: list[SeriesRow]
    winners: Annotated[list[str], about("Player ids, once the series has finished.")]
    outcome: Outcome
    teams: TeamTable = UNSET


class RatingChange(Struct, frozen=True):
    """What a race did to a rating. `rating` and `change` are null if it did not rate the player."""

    player: str
    too_fast: bool
    rating: int | None
    change: int | None
    provisional: bool


class Result(Reply):
    """What a race did to the ratings. Ghosts and the server's bots are not listed."""

    rated: bool
    players: list[RatingChange]
    note: Annotated[Sentence | None, about("Why a ranked race did not rate the asker.")] = None


class LeaderboardRow(Struct, frozen=True):
    """A player whose rating has settled, so `provisional` is false."""

    place: int
    player: str
    name: str
    rating: int
    provisional: bool
    races: Annotated[int, about("Rated races. A profile's `races` has the unrated ones too.")]


class Leaderboard(Reply):
    """A page of the settled ratings, and the asker's own row if it is among them."""

    total: int
    rows: list[LeaderboardRow]
    you: LeaderboardRow | None


class Pairing(Reply):
    """A match to join."""

    match: str
    offer_bot_after: Annotated[
        float, about("Seconds. If the lobby still waits then, offer to leave it and race a bot.")
    ]
    bot_level: Annotated[int, about("The level of that bot.")]


class BestTime(Struct, frozen=True):
    """A player's fastest race to a goal, in milliseconds, with any penalty."""

    goal: int
    time: int
    moves: int


class Finish(Struct, frozen=True):
    """A race in which a player reached the goal, on a deal that they had not seen."""

    at: Time
    goal: int
    time: Annotated[int, about("With any penalty.")]
    moves: int
    par: Annotated[int | None, about("Null where it is not known.")]


class Rival(Struct, frozen=True):
    """The score against another player."""

    player: str
    name: str
    wins: int
    losses: int


class Profile(Reply):
    """A player's career."""

    player: str
    name: str
    races: Annotated[int, about("All that had a rival, rated or not.")]
    wins: int
    rating: int | None
    provisional: bool
    place: int | None
    streak: int
    best: Annotated[list[BestTime], about("The best time for each of the goals 26, 52 and 104.")]
    chart: Annotated[
        list[tuple[int, int]],
        about("The time and the rating after each of the last 100 rated races, oldest first."),
    ]
    rivals: Annotated[
        list[Rival], about("The 50 met most often. In another's profile, only the asker.")
    ]
    trend: Annotated[list[Finish], about("The finishes among the last 100 matches, oldest first.")]


class PastMatch(Struct, frozen=True):
    """A match in a history."""

    match: Annotated[
        str | None,
        about(
            "Null unless it was public or the asker played in it, and once retention has deleted "
            "it."
        ),
    ]
    at: Annotated[Time, about("Its start.")]
    kind: OriginKind
    goal: Annotated[int, about("The player's own.")]
    total: Annotated[int, about("How many players it had.")]
    place: int
    status: Status
    home: int
    moves: int
    time: int | None
    too_fast: bool
    rating: int | None
    change: int | None
    against: Annotated[
        list[str], about("Up to three names, if it was public or the asker played in it.")
    ]
    ended: Ended | None
    practice: Annotated[bool, about("A daily attempt after the one that counted.")]
    result: Annotated[
        Sentence | None,
        about(
            "As in the standings, but it never names who stopped a race. Null only during an "
            "upgrade."
        ),
    ] = None
    helped: Annotated[bool, about("The player took a hint, or was taken back.")] = False
    penalty: Penalty = 0


class History(Reply):
    """A page of a player's matches, newest first."""

    total: int
    matches: list[PastMatch]


class LinkCode(Reply):
    """A code of eight characters. It links one device, within ten minutes."""

    code: str
    expires_at: Time


class Renamed(Reply):
    """The new name, as the server cleaned it."""

    name: str


class Linked(Reply):
    """The player whom this token stands for from now on."""

    player: str
    name: str
