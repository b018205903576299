"""The replies of `docs/protocol-club.md`, which says what each field means."""

from msgspec import Struct


class DailyRow(Struct, frozen=True):
    place: int
    player: str
    name: str
    status: str
    home: int
    moves: int
    time: int | None
    streak: int
    match: str | None


class Daily(Struct, frozen=True):
    day: str
    today: str
    ends_at: int
    opens_at: int
    open: bool
    seed: str | None
    total: int
    rows: list[DailyRow]
    you: DailyRow | None
    played: bool
    streak: int
    share: str | None


class ArchivedDay(Struct, frozen=True):
    day: str
    open: bool
    total: int
    best: DailyRow | None


class Archive(Struct, frozen=True):
    total: int
    days: list[ArchivedDay]


class SeriesRow(Struct, frozen=True):
    place: int
    player: str
    name: str
    kind: str
    points: int
    wins: int
    places: list[int | None]


class Series(Struct, frozen=True):
    series: str
    rounds: int
    played: int
    match: str | None
    phase: str
    finished: bool
    matches: list[str]
    table: list[SeriesRow]
    winners: list[str]


class RatingChange(Struct, frozen=True):
    player: str
    too_fast: bool
    rating: int | None
    change: int | None
    provisional: bool


class Result(Struct, frozen=True):
    rated: bool
    players: list[RatingChange]


class LeaderboardRow(Struct, frozen=True):
    place: int
    player: str
    name: str
    rating: int
    provisional: bool
    races: int


class Leaderboard(Struct, frozen=True):
    total: int
    rows: list[LeaderboardRow]
    you: LeaderboardRow | None


class Pairing(Struct, frozen=True):
    match: str
    offer_bot_after: float
    bot_level: int


class BestTime(Struct, frozen=True):
    goal: int
    time: int
    moves: int


class Rival(Struct, frozen=True):
    player: str
    name: str
    wins: int
    losses: int


class Profile(Struct, frozen=True):
    player: str
    name: str
    races: int
    wins: int
    rating: int | None
    provisional: bool
    place: int | None
    streak: int
    best: list[BestTime]
    chart: list[tuple[int, int]]
    rivals: list[Rival]


class PastMatch(Struct, frozen=True):
    match: str | None
    at: int
    kind: str
    goal: int
    total: int
    place: int
    status: str
    home: int
    moves: int
    time: int | None
    too_fast: bool
    rating: int | None
    change: int | None
    against: list[str]


class History(Struct, frozen=True):
    total: int
    matches: list[PastMatch]


class LinkCode(Struct, frozen=True):
    code: str
    expires_at: int
