"""The chat of a match's pages: reading it, writing in it, and hiding people from it."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.party.membership import Company
from clients.cli.screens.party.people import people_of
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Ask, Choose
from clients.cli.screens.ui.page import Outcome, Page
from clients.cli.screens.ui.theme import QUIET, STRONG
from clients.cli.screens.ui.words import shown
from clients.sdk import Seat, SkippyError, Spectator


class TalkingPage(Page[Outcome]):
    """A line that is not sent yet belongs to the `company`, so it outlasts the page."""

    BINDINGS: ClassVar[list[BindingType]] = [key("ampersand", "people", "people", "&")]
    match: Seat | Spectator
    company: Company

    @property
    def chat_in_view(self) -> bool:
        return self.has_class("-wide")

    def chat_lines(self, width: int, height: int) -> list[Text]:
        heard = self.company.heard(self.match.chat)[-height:]
        said = (standings.chat_line(line, self.match.players) for line in heard)
        heading = Text.assemble(("Chat", STRONG), ("  & hides someone" * bool(heard), QUIET))
        lines = [part for line in said for part in line.wrap(self.app.console, width)]
        return [heading, *(lines[-max(1, height - 1) :] or [Text("/ to talk", QUIET)])]

    def pick_up_line(self, *, go_on: bool) -> None:
        """Keep a line that the last page's end cut short, and with `go_on` open it again."""
        if cut_short := self.company.typing:
            self.company.draft, self.company.typing = cut_short.text, None
            if go_on and self.offers("chat"):
                self.action_chat()

    def offers(self, action: str) -> bool:
        alone = self.match.origin["kind"] == "daily"
        return not alone if action == "people" else super().offers(action)

    def action_chat(self) -> None:
        def closed(text: str | None) -> None:
            self.company.draft, self.company.typing = "", None
            if text:
                # On the app, since this page may be gone before the line is sent.
                self.app.run_worker(self._say(text))

        self.company.typing = Ask("Say", self.company.draft, draft=True)
        self.app.push_screen(self.company.typing, closed)

    async def _say(self, text: str) -> None:
        app = self.app
        try:
            await self.match.say(text)
        except SkippyError as error:
            self.company.draft = text
            if isinstance(page := app.screen, Page):
                page.tell(f"Not sent, and / has it: {shown(str(error))}.", bad=True)

    async def action_people(self) -> None:
        own, hidden = self.match.client.player, self.company.hidden
        others = [
            (
                x.label(
                    "watching" * bool(x.here and not x.seated), "hidden" * (x.player in hidden)
                ),
                x.player,
            )
            for x in people_of(self.match, self.company)
            if x.player != own
        ]
        if others:
            question = Choose("Hide or show someone's chat, for you alone", others)
            await self.ask(question, self.company.toggle_hidden)
        else:
            self.tell("Nobody else is here.")
