"""One-tap reactions, which need no language."""

from typing import Annotated

from engine.party import events
from race_server.protocol.base import one_of
from race_server.protocol.pushes import MatchPush
from race_server.protocol.replies import Ok
from race_server.protocol.requests import InMatch, Key
from race_server.protocol.state import Time


class React(InMatch[Ok]):
    """Show a reaction to everyone in the match.

    Sent by players and spectators in any phase, unless they are muted or banned.

    In ten seconds one person can send 5, and a match's players and its spectators 30 each. Drop a
    reaction that is `rate_limited`, since later it would be about something else.
    """

    reaction: events.Reaction
    key: Key | None = None


class Reaction(MatchPush, frozen=True):
    """Somebody reacted.

    Sent to everyone in the match.

    A reaction is in no state or record. Leave out those of anyone whom your user has hidden.
    Spectators see the boards, so a racer in play gets a spectator's reaction as `cheer`, and only
    one in ten seconds from each.
    """

    player: str
    name: str
    reaction: Annotated[str, one_of(events.Reaction)]
    at: Time
