"""The list of saved games."""

from datetime import datetime
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.offline.game import SoloGame
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.listing import Listing
from clients.cli.screens.ui.theme import TITLE
from clients.cli.screens.ui.words import clock, column


class GameList(Listing[SoloGame]):
    COLUMNS = f" {'Played':<18}{'Result':<19}{'Time':>7}  Deal"
    WHEN_EMPTY = "A game that you play alone is kept here from its first move."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "open"),
        key("x,delete", "delete", "delete"),
    ]

    def heading(self, width: int) -> Text:
        return Text("Your games", TITLE)

    def lines(self) -> list[str]:
        return [_line(game) for game in self.rows.loaded]

    def offers(self, action: str) -> bool:
        return super().offers("open" if action == "delete" else action)

    async def action_delete(self) -> None:
        await self.ask(Confirm("Delete this game?"), lambda _: self.leave("delete"))


def _line(game: SoloGame) -> str:
    played = datetime.fromtimestamp(game.played_at).astimezone()
    state = "won" if game.won else f"{game.board.home}/{game.goal}{' stopped' * game.stopped}"
    deal = column(game.practice.label if game.practice else game.run.deal.seed, 28)
    return f" {played:%Y-%m-%d %H:%M}  {state:<19}{clock(game.elapsed):>7}  {deal}"
