"""What a player whom the operator has banned can still ask for."""

from engine.refusal import Refusal

# Any other request is refused, so that a new one is closed to them from the start.
OPEN_TO_BANNED = frozenset(
    {"hello", "ping", "races", "look", "watch", "unwatch", "resolve", "party", "parties"}
    | {"tournament", "tournaments", "record", "review", "result", "splits", "challenge"}
    | {"daily", "archive", "series", "leaderboard", "profile", "history", "devices"}
    | {"deal", "hint", "results", "leave", "resign", "withdraw", "erase"}
)


def refusal_of_banned() -> Refusal:
    return Refusal("forbidden", "banned", "this server's operator has banned you")
