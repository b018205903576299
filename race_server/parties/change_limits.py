"""Limits the requests that can be repeated for ever, and add to a log each time."""

from race_server.gateway.caller import Caller, TooFast
from race_server.matches.lookup import is_in_match
from race_server.protocol import normalise_code
from race_server.protocol.base import Reply, Request

# These store nothing, only undo what was counted, or have a limit of their own. Any other request
# that names a match, a party or a tournament counts, so that a new one is limited from the start.
_FREE = frozenset(
    {"look", "record", "review", "result", "splits", "challenge"}
    | {"leave", "unwatch", "resign", "chat", "react"}
)
_SUBJECTS = ("match", "party", "tournament")


def spend_on_change(caller: Caller, request: Request[Reply]) -> None:
    """Counts a request for `player_changes` and `address_changes`. Raises `TooFast` past either."""
    quota, now, kind = caller.quota, caller.clock(), request.type_name()
    code = next((getattr(request, name) for name in _SUBJECTS if hasattr(request, name)), None)
    allowances = {}
    if isinstance(code, str) and _can_change(caller, request, code):
        key = caller.player, _subject(code)
        allowances["player_changes"] = quota.allowance(key, caller.limits.player_changes, now)
    # A hello stores nothing, but the player or the name that it brings is new to every party.
    if (allowances or kind == "hello") and not quota.local:
        allowances["address_changes"] = quota.changes
    for limit, allowance in allowances.items():
        if wait := allowance.wait(now):
            raise TooFast(
                wait,
                "too_many_changes",
                "too many changes in a minute (limit {limit})",
                limit=limit,
            )
    for allowance in allowances.values():
        allowance.spend()


def _can_change(caller: Caller, request: Request[Reply], code: str) -> bool:
    match request.type_name():
        case "watch":
            return not is_in_match(caller, code)
        case "party" | "tournament":
            return getattr(request, "follow", None) is True
        case kind:
            return kind not in _FREE


def _subject(code: str) -> str:
    """All spellings of a code share an allowance, and so does all text that is no code."""
    try:
        return normalise_code(code)
    except ValueError:
        return ""
