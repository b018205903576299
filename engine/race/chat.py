"""The rules of chat that a match and a party share."""

from collections.abc import Sequence

from engine.race.settings import RaceLimits
from engine.refusal import Refusal

MINUTE = 60_000


def require_may_say(
    text: str, lines: int, times: Sequence[int], at: int, limits: RaceLimits
) -> None:
    """Limits count each sender apart: their `lines` in this match, and the `times` of the last."""
    if not text:
        raise Refusal("bad_request", "the chat line is empty")
    if lines >= limits.chat_lines:
        raise Refusal("limit", f"a player says {limits.chat_lines} chat lines a match at most")
    if len(times) >= limits.chat_rate and at < times[-limits.chat_rate] + MINUTE:
        raise Refusal("rate_limited", "you are chatting too fast (limit chat_rate)")
