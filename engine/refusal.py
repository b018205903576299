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


class Refusal(Exception):
    """A request that changed nothing. The code is for programs, the message for the player."""

    def __init__(self, code: RefusalCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
