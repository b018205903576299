"""Playing alone, with hints, and the page after a game."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import ClassVar, Literal

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.board.hinting import HINT_KEY, Hinting
from clients.cli.screens.board.playing import Playing, board_facts
from clients.cli.screens.board.table import Preferences, Table
from clients.cli.screens.offline.game import SoloGame
from clients.cli.screens.offline.saved_games import SavedGames
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Choose
from clients.cli.screens.ui.notices import Message
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.words import against_par, clock, count, shown
from engine.game import Board, Move
from engine.solver import Hints, solve

SoloOutcome = Literal["over", "again", "new", "replay", "ghosts"]

_SAVE_CLOCK_EVERY = 5000


class Solo(Hinting[SoloOutcome]):
    BINDINGS: ClassVar[list[BindingType]] = [
        HINT_KEY,
        key("r", "restart", "restart"),
        Playing.AUTOPLAY_KEY,
    ]
    GIVING_UP = "starts over"

    def __init__(self, game: SoloGame, preferences: Preferences, saves: SavedGames) -> None:
        super().__init__(Table(game, preferences))
        self.game = game
        self.table.held = game.held
        self._saves = saves
        self._saved: object = None
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._hints = Hints()

    def on_mount(self) -> None:
        self.game.keep_time(True)
        if self.game.begun:
            self.tell(f"Your game is as you left it. {self.keys.shown('r')} starts another.")

    @property
    def in_play(self) -> bool:
        return not self.game.won

    def heading(self, width: int) -> Text:
        run = self.game.run
        about = "practice" if self.game.practice else shown(run.deal.seed, max(14, width - 64))
        right = Text.assemble((f"{about}  ", QUIET), (clock(self.game.elapsed), TITLE))
        return spread(board_facts(run.board, self.game.goal, run.moves), right, width)

    async def next_hint(self, board: Board) -> Move | None:
        move = await asyncio.to_thread(self._hints.next, board)
        self.game.hints += move is not None
        return move

    async def action_restart(self) -> None:
        options: list[tuple[str, SoloOutcome]] = [
            ("The same deal from the start", "again"),
            ("A new deal", "new"),
            ("Stop here: review it, or race it", "over"),
        ]
        if self.game.practice:
            options = [("The same position again", "again")]
        await self.ask(Choose("Start another? This game is kept.", options), self.leave)

    def after_input(self) -> None:
        super().after_input()
        self.game.held = self.table.held
        if self.game.won:
            self.leave("over")

    def tick(self) -> None:
        super().tick()
        if self.outcome.done():
            return
        self.game.keep_time(self.is_active and not self.too_small)
        if (state := (self.game.run.n, self.game.elapsed // _SAVE_CLOCK_EVERY)) != self._saved:
            self._saved = state
            self.run_worker(self.save())

    async def save(self) -> bool:
        """One thread does the writing: in order, and never in the way of a key."""
        try:
            return await asyncio.wrap_future(self._writer.submit(self._saves.save, copy(self.game)))
        except OSError as error:
            self.tell(f"This game can't be saved: {error.strerror}.", bad=True)
            return False


class SoloResult(Message[SoloOutcome]):
    DEAF_AT_FIRST = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "choose('new')", "new deal"),
        key("a", "choose('again')", "again"),
        key("p", "look_back('replay')", "replay and review"),
        key("g", "look_back('ghosts')", "race the replay"),
    ]

    def __init__(self, game: SoloGame) -> None:
        super().__init__()
        self._game = game
        self._par: int | None = None

    def on_mount(self) -> None:
        if self._game.won:
            self.run_worker(self._find_par())

    def offers(self, action: str) -> bool:
        return self._game.run.moves > 0 if action == "look_back" else super().offers(action)

    def action_look_back(self, outcome: SoloOutcome) -> None:
        self.leave(outcome)

    async def _find_par(self) -> None:
        found = await asyncio.to_thread(solve, self._game.run.deal, goal=self._game.goal)
        self._par = len(found.moves) or None

    def text(self) -> Text:
        game, run = self._game, self._game.run
        verdict = "★  You won  ★" if game.won else f"{run.board.home} of {game.goal} home"
        facts = [clock(game.elapsed, tenths=True), count(run.moves, "move")]
        if self._par:
            facts.append(f"par {self._par} ({against_par(run.moves, self._par)})")
        if game.practice:
            facts.append(game.practice.label.lower())
        if game.hints:
            facts.append(count(game.hints, "hint"))
        seed = f"\n\nSeed: {shown(run.deal.seed, 60)}"
        return Text.assemble((verdict, TITLE), "\n\n", "  ·  ".join(facts), (seed, QUIET))
