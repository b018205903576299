"""Telling the server's operator about a player."""

from typing import Annotated

from race_server.protocol.base import Request, about
from race_server.protocol.replies import Ok
from race_server.protocol.requests import PlayerId


class Report(Request[Ok]):
    """Report a person to the server's operator, with their name and recent lines.

    Sent by anyone.

    Nobody in the game is told, and a repeat gets the same `ok`. Reporting oneself, a server's bot
    or a ghost is `bad_request`. Someone whom the asker can't have seen there, who has no profile,
    or who has been erased is `not_found`. After `rate_limited` the wait is minutes, so tell the
    player, and don't send it again.
    """

    player: PlayerId
    match: Annotated[
        str | None, about("Where they were met: a match, or a party. Null for their profile.")
    ] = None
    reason: Annotated[str, about('Any text. Clients offer "chat", "name" and "cheating".')] = ""
