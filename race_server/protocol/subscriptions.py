"""Keeping a board, a list or any other reply current, without asking again and again."""

from typing import Annotated

from msgspec import Meta

from race_server.protocol.base import Push, Request, about
from race_server.protocol.replies import Ok

MOST_SUBSCRIPTIONS = 64

_Number = Annotated[int, Meta(ge=0, lt=2**53)]
Subscription = Annotated[
    _Number | None,
    about("A number of your choice. `outdated` brings it back once the answer would differ."),
]


class Outdated(Push, frozen=True):
    """The request that had this `subscription` would now get another answer. Send it again.

    Sent to the connection that gave the number.

    This ends the subscription, as the end of the connection does. A refusal is subscribed to like
    a reply. The push comes within about a second of the change, later on a node with very many
    subscriptions, and at most twice a second. What changes with time alone can take a minute.
    """

    subscription: int


class Unsubscribe(Request[Ok]):
    """End a subscription, if it has not ended yet.

    Sent by anyone.

    A connection can have 64 subscriptions at a time.
    """

    subscription: _Number
