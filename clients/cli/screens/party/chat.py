"""The chat of a match's pages: reading it, writing in it, reacting, and hiding people from it."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.party.membership import Membership
from clients.cli.screens.party.people import people_of
from clients.cli.screens.party.reactions import REACTION_KEYS, RecentReactions
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Ask, Choose
from clients.cli.screens.ui.page import Outcome, Page
from clients.cli.screens.ui.reporting import REPORT_KEY, ask_to_report
from clients.cli.screens.ui.theme import QUIET, STRONG
from clients.cli.screens.ui.words import shown
from clients.sdk import Seat, SkippyError, Spectator
from engine.party.events import Reaction


class ChatPage(Page[Outcome]):
    """A line that is not sent yet belongs to the `membership`, so it outlasts the page."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("ampersand", "people", "people", "&"),
        REPORT_KEY,
        *REACTION_KEYS,
    ]
    match: Seat | Spectator
    membership: Membership
    _reactions: RecentReactions | None = None

    def aside(self) -> Text:
        self._reactions = self._reactions or RecentReactions(self.match)
        return self._reactions.line(self.membership.hidden)

    def action_react(self, reaction: Reaction) -> None:
        self.request(self.match.react(reaction))

    @property
    def chat_in_view(self) -> bool:
        return self.has_class("-wide")

    def chat_lines(self, width: int, height: int) -> list[Text]:
        visible_lines = self.membership.visible_lines(self.match.chat)[-height:]
        said = (standings.chat_line(line, self.match.players) for line in visible_lines)
        heading = Text.assemble(
            ("Chat", STRONG), ("  & hides, % reports" * bool(visible_lines), QUIET)
        )
        lines = [part for line in said for part in line.wrap(self.app.console, width)]
        return [heading, *(lines[-max(1, height - 1) :] or [Text("/ to talk", QUIET)])]

    def restore_draft(self, *, go_on: bool) -> None:
        """Keep the chat line that a page change interrupted. With `go_on`, reopen its dialog."""
        if cut_short := self.membership.typing:
            self.membership.draft, self.membership.typing = cut_short.text, None
            if go_on and self.offers("chat"):
                self.action_chat()

    def offers(self, action: str) -> bool:
        alone = self.match.origin["kind"] == "daily"
        if action in ("chat", "react", "report"):
            return action in self.match.may
        return not alone if action == "people" else super().offers(action)

    def action_chat(self) -> None:
        def closed(text: str | None) -> None:
            self.membership.draft, self.membership.typing = "", None
            if text:
                # On the app, since this page may be gone before the line is sent.
                self.app.run_worker(self._say(text))

        self.membership.typing = Ask("Say", self.membership.draft, draft=True)
        self.app.push_screen(self.membership.typing, closed)

    async def _say(self, text: str) -> None:
        app = self.app
        try:
            await self.match.say(text)
        except SkippyError as error:
            self.membership.draft = text
            if isinstance(page := app.screen, Page):
                page.tell(f"Not sent, and / has it: {shown(str(error))}.", bad=True)

    async def action_people(self) -> None:
        own, hidden = self.match.client.player, self.membership.hidden
        others = [
            (
                x.label(
                    "watching" * bool(x.here and not x.seated), "hidden" * (x.player in hidden)
                ),
                x.player,
            )
            for x in people_of(self.match, self.membership)
            if x.player != own
        ]
        if others:
            question = Choose("Hide or show someone's chat and reactions, for you alone", others)
            await self.ask(question, self.membership.toggle_hidden)
        else:
            self.tell("Nobody else is here.")

    async def action_report(self) -> None:
        """Whoever spoke last comes first."""
        match = self.match
        spoke = {line.player: number for number, line in enumerate(match.chat, 1)}
        people = sorted(people_of(match, self.membership), key=lambda x: -spoke.get(x.player, 0))
        choices = [
            (shown(x.name, 28), x.player, reason)
            for x in people
            if x.player != match.client.player
            for reason, applies in (
                ("chat", x.player in spoke),
                ("name", True),
                ("cheating", x.seated and match.phase != "lobby"),
            )
            if applies
        ]
        await ask_to_report(self, choices, match.report)
