"""Telling the server's operator about a player."""

from typing import Annotated

from race_server.protocol.base import Request, about
from race_server.protocol.replies import Ok
from race_server.protocol.requests import PlayerId


class Report(Request[Ok]):
    """Report a person to the operator, with their name and recent lines. They are not told."""

    player: PlayerId
    match: Annotated[
        str | None, about("Where they were met: a match, or a party. Null for their profile.")
    ] = None
    reason: Annotated[str, about("Any text. Clients offer `chat`, `name` and `cheating`.")] = ""
