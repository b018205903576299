"""The error that answers a request which can't be granted."""

from typing import Literal

from engine.sentences import Value, say

RefusalCode = Literal[
    "bad_request",
    "not_found",
    "forbidden",
    "wrong_phase",
    "illegal_move",
    "out_of_order",
    "limit",
    "rate_limited",
    "unavailable",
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
