"""One player's game: the board, what can be undone, and when each action was taken."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from engine.game import DRAW, Board, Deal, IllegalMove, Move, NotationError
from engine.history import History
from engine.race.actions import RESIGN, REWIND, UNDO, Actions, Gesture, Step, interned
from engine.race.json_data import LARGEST_NUMBER


class Run(Struct, frozen=True, gc=False):
    """One player's game so far. It is immutable: `play` and `undo` give a new one.

    `n` counts actions, and `moves` card moves and draws, undone ones included. `reached` is when
    the number of cards home last changed. Times are milliseconds since the start.
    """

    deal: Deal
    board: Board
    gestures: History[Gesture]
    actions: Actions
    n: int
    moves: int
    reached: int = 0

    @staticmethod
    def start(deal: Deal) -> "Run":
        return Run(deal, deal.board, History(), Actions(), 0, 0)

    @staticmethod
    def from_steps(deal: Deal, steps: Iterable[Step]) -> "Run":
        """Play `steps`; raises `IllegalMove` or `NotationError`, naming the step."""
        run, previous = Run.start(deal), 0
        for number, (at, text) in enumerate(steps, 1):
            try:
                if at < previous:
                    raise NotationError("its time runs backward")
                if at >= LARGEST_NUMBER:
                    raise NotationError("its time is out of range")
                if text == RESIGN:
                    break
                if text == UNDO:
                    run = run.undo(at)
                elif count := read_rewind(text):
                    run = run.rewind(count, at)
                else:
                    run = run.play(*read_gesture(text), at=at)
            except (IllegalMove, NotationError) as error:
                raise type(error)(f"step {number}: {error}") from None
            previous = at
        return run

    def steps(self) -> list[Step]:
        return [action.step for action in self.actions]

    def play(self, moves: Sequence[Move], auto: bool = False, *, at: int = 0) -> "Run":
        """Make a gesture, whole or not at all. `auto` adds it to the previous one."""
        gesture, gestures, board = interned(tuple(moves)), self.gestures, self.board
        for move in gesture:
            board = self.deal.play(board, move)
        drawn = board.piles[-1][-1] if gesture[-1] == DRAW else None
        if auto and gestures:
            gestures = gestures.without_last().add(gestures.last + gesture)
        else:
            gestures = gestures.add(gesture)
        move_count = self.moves + len(gesture)
        actions = self.actions.with_gesture(at, gesture, auto, drawn, board, move_count)
        reached = self.reached if board.home == self.board.home else at
        return Run(self.deal, board, gestures, actions, self.n + 1, move_count, reached)

    def undo(self, at: int = 0) -> "Run":
        return self._taken_back(1, at, rewound=0)

    def rewind(self, gestures: int, at: int = 0) -> "Run":
        """Undo that many gestures in one action."""
        return self._taken_back(gestures, at, rewound=gestures)

    def _taken_back(self, count: int, at: int, rewound: int) -> "Run":
        if count > len(self.gestures):
            raise IllegalMove("there is nothing to undo")
        board, gestures = self.board, self.gestures
        for _ in range(count):
            for move in reversed(gestures.last):
                board = board.take_back(move)
            gestures = gestures.without_last()
        actions = self.actions.with_undo(at, board, self.moves, rewound)
        reached = self.reached if board.home == self.board.home else at
        return Run(self.deal, board, gestures, actions, self.n + 1, self.moves, reached)

    def as_of(self, at: int) -> "Run":
        """The run as it stood at that time. It is only for showing: it can't undo or be ranked."""
        actions = self.actions.up_to(at)
        kept, move_count, since = actions.since_last_board()
        board = self.deal.play_all(kept or self.deal.board, since)
        return Run(self.deal, board, History(), actions, len(actions), move_count + len(since))

    def boards(self) -> Iterable[Board]:
        """The opening board, then the board after each action."""
        board = self.deal.board
        yield board
        for action in self.actions:
            board = action.undone_to or self.deal.play_all(board, action.moves)
            yield board

    def pace(self, n: int | None = None) -> list[tuple[int, int]]:
        """The time and the cards home at each change, over the first `n` actions or all."""
        points = [(0, self.deal.board.home)]
        for _, action in zip(range(self.n if n is None else n), self.actions, strict=False):
            if action.home != points[-1][1]:
                points.append((action.at, action.home))
        return points


def read_rewind(text: str) -> int | None:
    """How many gestures a step takes back, or None if it is no rewind."""
    found = re.fullmatch(rf"{REWIND} ([1-9][0-9]{{0,8}})", text)
    return int(found[1]) if found else None


def read_gesture(text: str) -> tuple[Gesture, bool]:
    """The moves of a step, and whether autoplay made them."""
    moves = tuple(map(Move.parse, text.removeprefix("+").split()))
    if not moves:
        raise NotationError("it has no moves")
    if DRAW in moves[:-1]:
        raise NotationError("a draw can only be the last move of a gesture")
    return moves, text.startswith("+")
