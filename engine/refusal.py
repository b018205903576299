"""The error that answers a request which can't be granted."""

from typing import Literal

from engine.sentences import Value, say

RefusalCode = Literal[
    # A field is missing, malformed or out of range.
    "bad_request",
    # There is no such match or player.
    "not_found",
    # It is not this player's to do or see.
    "forbidden",
    # It is too early or too late.
    "wrong_phase",
    # The rules refuse the move, or there is nothing to undo.
    "illegal_move",
    # The action has the wrong number `n`.
    "out_of_order",
    # A limit is reached, and the message names it.
    "limit",
    # Too fast. Send it again unchanged, after `retry_after` milliseconds.
    "rate_limited",
    # The outcome is unknown. Send it again unchanged.
    "unavailable",
    # The log of this match, party or tournament can't be read.
    "damaged",
]


class Refusal(Exception):
    """A request that changed nothing.

    `code` is the kind of failure, and `key` its exact cause. `message` is for the player.
    """

    def __init__(self, code: RefusalCode, key: str, english: str, /, **values: Value) -> None:
        super().__init__(code, key, english)
        self.code = code
        self.key, self.values, self.message = say(key, english, **values)

    def __str__(self) -> str:
        return self.message
