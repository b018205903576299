"""The types that `client.club` returns, in one place for programs to import."""

from race_server.protocol.attempts import AttemptBoard, AttemptRow
from race_server.protocol.challenges import ChallengeBoard
from race_server.protocol.club_replies import (
    Archive,
    ArchivedDay,
    BestTime,
    Daily,
    Finish,
    History,
    Leaderboard,
    LeaderboardRow,
    LinkCode,
    Pairing,
    PastMatch,
    Profile,
    RatingChange,
    Result,
    Rival,
    Series,
    SeriesRow,
)
from race_server.protocol.splits import PlayerSplits, SplitTimes
from race_server.protocol.teams import TeamTotal

# The names that these rows had in version 2.
DailyRow = ChallengeRow = AttemptRow

__all__ = [
    "Archive",
    "ArchivedDay",
    "AttemptBoard",
    "AttemptRow",
    "BestTime",
    "ChallengeBoard",
    "ChallengeRow",
    "Daily",
    "DailyRow",
    "Finish",
    "History",
    "Leaderboard",
    "LeaderboardRow",
    "LinkCode",
    "Pairing",
    "PastMatch",
    "PlayerSplits",
    "Profile",
    "RatingChange",
    "Result",
    "Rival",
    "Series",
    "SeriesRow",
    "SplitTimes",
    "TeamTotal",
]
