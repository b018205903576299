"""A challenge's ranking."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.ui.attempts import AttemptListing
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.listing import Rows
from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.words import ordinal, shown
from clients.sdk.club_replies import AttemptRow, ChallengeBoard


class Ranking(AttemptListing):
    """Its outcome is `race` for taking up the challenge."""

    WHEN_EMPTY = "Nobody made a move in that game, so there is nothing to race."
    BINDINGS: ClassVar[list[BindingType]] = [key("space,enter", "race", "race the ghosts")]

    def __init__(self, board: ChallengeBoard, rows: Rows[AttemptRow]) -> None:
        super().__init__(board, rows)
        self._board = board
        if board.has_ghosts:
            self.WHEN_EMPTY = "Nobody has played it without a handicap yet."

    def heading(self, width: int) -> Text:
        board = self._board
        how = " in the fewest moves" * (board.rank_by == "moves")
        return Text(f"Challenge {board.match}: race to {board.goal} home{how}", TITLE)

    def above(self, width: int) -> list[Text]:
        you, total = self._board.you, self._board.total
        rule = "Your first attempt joins this ranking, for everyone with the link to see."
        if you:
            rule = f"You are {ordinal(you.place)} of {total}. Another attempt won't change that."
        elif self._board.attempt:
            rule = "Your first attempt is still running, and it counts. Space goes back to it."
        text = Text.assemble(rule, "\n", (shown(self._board.order.text), QUIET))
        return [*text.wrap(self.app.console, width), Text()] if total else []

    def offers(self, action: str) -> bool:
        if action == "race":
            return self._board.has_ghosts
        return action != "open" and super().offers(action)

    def action_race(self) -> None:
        self.leave("race")
