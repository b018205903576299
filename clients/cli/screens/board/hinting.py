"""A board that gives hints: one press shows a move, and the next plays it."""

from rich.text import Text

from clients.cli.screens.board.art import Marks
from clients.cli.screens.board.playing import Playing
from clients.cli.screens.board.table import Table
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Outcome
from clients.cli.screens.ui.theme import GOOD, QUIET
from engine.game import Board, Move

HINT_KEY = key("t", "hint", "hint")


class Hinting(Playing[Outcome]):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._hinted: tuple[Board, Move | None] | None = None
        self._thinking = False

    async def next_hint(self, board: Board) -> Move | None:
        raise NotImplementedError

    @property
    def _hint(self) -> Move | None:
        board, move = self._hinted or (None, None)
        return move if board == self.table.game.board and not self.table.in_hand else None

    def forget_hint(self) -> None:
        self._hinted = None

    def marks(self) -> Marks:
        hint = self._hint
        return Marks(hint.source, frozenset([hint.target])) if hint else super().marks()

    def news(self, width: int) -> Text:
        if (hint := self._hint) and not self.table.refusal:
            advice = f"Hint: {self.keys.describe(self.table.game.board, hint)}."
            return Text.assemble(
                (advice, GOOD), (f"  {self.keys.shown('t')} again plays it.", QUIET)
            )
        return Text("Looking for a hint…", QUIET) if self._thinking else super().news(width)

    def action_hint(self) -> None:
        hint = self._hint
        self.table.put_down()
        if hint:
            self.table.play(hint)
        elif not self._thinking:
            self._thinking = True
            self.request(self._find_hint(self.table.game.board))
        self.after_input()

    async def _find_hint(self, board: Board) -> None:
        try:
            move = await self.next_hint(board)
        finally:
            self._thinking = False
        if board != self.table.game.board:
            return
        self._hinted = board, move
        if not move:
            self.tell(f"No way forward was found from here. {self.way_out}", bad=True)
