"""The error that answers a request which can't be granted."""

from typing import Literal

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
RefusalKey = Literal["locked"]


class Refusal(Exception):
    """A request that changed nothing. The code is for programs, the message for the player.

    `key` names the cause where clients act on it, so that none has to read the message.
    """

    def __init__(self, code: RefusalCode, message: str, key: RefusalKey | None = None) -> None:
        super().__init__(code, message, key)
        self.code = code
        self.message = message
        self.key = key

    def __str__(self) -> str:
        return self.message
