"""One-tap reactions, which need no language."""

from typing import Annotated

from engine.party import events
from race_server.protocol.base import one_of
from race_server.protocol.pushes import MatchPush
from race_server.protocol.replies import Ok
from race_server.protocol.requests import InMatch, Key
from race_server.protocol.state import Time


class React(InMatch[Ok]):
    """Show a reaction to everyone in the match."""

    reaction: events.Reaction
    key: Key | None = None


class Reaction(MatchPush, frozen=True):
    """Somebody reacted. A racer in play gets a spectator's reaction as `cheer`."""

    player: str
    name: str
    reaction: Annotated[str, one_of(events.Reaction)]
    at: Time
