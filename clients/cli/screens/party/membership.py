"""The state that outlasts a match's pages: the party, the chat draft and hidden players."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from clients.cli.profile.preferences import recall_list, remember_list
from clients.cli.screens.ui.dialogs import Ask
from clients.sdk import ChatLine, Match, Party, SkippyError
from race_server.protocol.party import PartyState

_HIDDEN_KEPT = 200
_SERVERS_KEPT = 5


@dataclass
class Membership:
    """A `racer` takes a seat in the next match, with or without one in this.

    `draft` is a chat line not sent yet, and `typing` the dialog in which it is being written.
    """

    racer: bool = False
    knows_of_recognition: bool = False
    draft: str = ""
    typing: Ask | None = None
    hidden: list[str] = field(default_factory=lambda: recall_list("hidden"))
    _party: Party | None = None

    @property
    def party(self) -> Party | None:
        """None for a guest, and in a match that is played alone."""
        return self._party if self._party and not self._party.closed else None

    @property
    def state(self) -> PartyState | None:
        return self.party.state if self.party else None

    async def follow(self, match: Match) -> None:
        """Follow this match's party and no other. The race goes on without, if that fails."""
        with contextlib.suppress(SkippyError):
            if self.party and self.party.code != match.party:
                await self.party.close()
            if match.party and not self.party:
                self._party = await match.client.parties.follow(match.party)
                servers = [match.link.server, *recall_list("servers")]
                remember_list("servers", servers, _SERVERS_KEPT)

    def visible_lines(self, lines: Iterable[ChatLine]) -> list[ChatLine]:
        return [line for line in lines if line.player not in self.hidden]

    def toggle_hidden(self, player: str) -> None:
        others = [each for each in recall_list("hidden") if each != player]
        self.hidden = others if player in self.hidden else [player, *others]
        remember_list("hidden", self.hidden, _HIDDEN_KEPT)
