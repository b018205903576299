"""Reactions: a key for each, and the latest ones at the end of the line of news."""

import time

from rich.text import Text
from textual.binding import Binding

from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.theme import QUIET
from clients.cli.screens.ui.words import shown
from clients.sdk import Match
from race_server.protocol.reactions import Reaction

# Each of these is two cells wide in every terminal, which a red heart is not.
SYMBOLS = {"cheer": "👏", "heart": "💚", "laugh": "😄", "oops": "😬", "wow": "😮"}
_SECONDS_SHOWN = 4
_MOST_SHOWN = 2

REACTION_KEYS: tuple[Binding, ...] = (
    key("plus,f5", "react('cheer')", "cheer", "+"),
    key("f6", "react('heart')", "".join(list(SYMBOLS.values())[1:]), "F6-9"),
    key("f7", "react('laugh')"),
    key("f8", "react('oops')"),
    key("f9", "react('wow')"),
)


class RecentReactions:
    """Each is timed from its arrival, since a spectator's delay makes its own time old."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._known = set(match.reactions)
        self._showing: list[tuple[float, Reaction]] = []

    def line(self, hidden: list[str]) -> Text:
        now, reactions = time.monotonic(), self._match.reactions
        self._showing += [(now, each) for each in reactions if each not in self._known]
        self._known = set(reactions)
        self._showing = [(at, each) for at, each in self._showing if now < at + _SECONDS_SHOWN]
        visible = [x for _, x in self._showing if x.player not in hidden and x.reaction in SYMBOLS]
        return Text("  ").join(
            Text.assemble((shown(each.name, 8), QUIET), " ", SYMBOLS[each.reaction])
            for each in visible[-_MOST_SHOWN:]
        )
