"""One player's game: the board, what can be undone, and when each action was taken."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.game import DRAW, Board, Card, Deal, IllegalMove, Move, NotationError
from engine.race.history import History

Gesture = tuple[Move, ...]

# Milliseconds since the start, and `t1-t2 s-w`, `+t3-f1` (added by autoplay), `undo` or `resign`.
Step = tuple[int, str]
UNDO = "undo"
RESIGN = "resign"

# A board is kept after this many moves, so that any earlier one is quick to find.
_CHECKPOINT_MOVES = 16


class Action(NamedTuple):
    """An accepted gesture, or an undo, which has no moves and keeps the board that it led to.

    `moves_made` counts the run's moves so far. Some gestures keep their board as a `checkpoint`.
    """

    at: int
    moves: Gesture
    auto: bool
    drawn: Card | None
    home: int
    undone_to: Board | None
    moves_made: int = 0
    checkpoint: Board | None = None

    @property
    def step(self) -> Step:
        text = "+" * self.auto + " ".join(map(str, self.moves))
        return self.at, text or UNDO


class Run(NamedTuple):
    """One player's game so far. It is immutable: `play` and `undo` give a new one.

    `n` counts actions, and `moves` card moves and draws, undone ones included. `reached` is when
    the number of cards home last changed. Times are milliseconds since the start.
    """

    deal: Deal
    board: Board
    gestures: History[Gesture]
    actions: History[Action]
    n: int
    moves: int
    reached: int = 0

    @staticmethod
    def start(deal: Deal) -> "Run":
        return Run(deal, deal.board, History(), History(), 0, 0)

    @staticmethod
    def from_steps(deal: Deal, steps: Iterable[Step]) -> "Run":
        """Play `steps`; raises `IllegalMove` or `NotationError`, naming the step."""
        run, previous = Run.start(deal), 0
        for number, (at, text) in enumerate(steps, 1):
            try:
                if at < previous:
                    raise NotationError("its time runs backward")
                if text == RESIGN:
                    break
                run = run.undo(at) if text == UNDO else run.play(*read_gesture(text), at=at)
            except (IllegalMove, NotationError) as error:
                raise type(error)(f"step {number}: {error}") from None
            previous = at
        return run

    def steps(self) -> list[Step]:
        return [action.step for action in self.actions]

    def play(self, moves: Sequence[Move], auto: bool = False, *, at: int = 0) -> "Run":
        """Make a gesture, whole or not at all. `auto` adds it to the previous one."""
        gesture = tuple(moves)
        board = self.deal.play_all(self.board, gesture)
        drawn = board.piles[-1][-1] if gesture[-1] == DRAW else None
        if auto and self.gestures:
            gestures = self.gestures.without_last().add(self.gestures.last + gesture)
        else:
            gestures = self.gestures.add(gesture)
        made = self.moves + len(gesture)
        kept = board if made % _CHECKPOINT_MOVES < len(gesture) else None
        actions = self.actions.add(Action(at, gesture, auto, drawn, board.home, None, made, kept))
        reached = self.reached if board.home == self.board.home else at
        return Run(self.deal, board, gestures, actions, self.n + 1, made, reached)

    def undo(self, at: int = 0) -> "Run":
        if not self.gestures:
            raise IllegalMove("there is nothing to undo")
        board = self.board
        for move in reversed(self.gestures.last):
            board = board.take_back(move)
        actions = self.actions.add(Action(at, (), False, None, board.home, board, self.moves))
        gestures = self.gestures.without_last()
        reached = self.reached if board.home == self.board.home else at
        return Run(self.deal, board, gestures, actions, self.n + 1, self.moves, reached)

    def as_of(self, at: int) -> "Run":
        """The run as it stood at that time, to look at: it lacks `gestures` and `reached`."""
        n = bisect_right(range(self.n), at, key=lambda position: self.actions[position].at)
        actions = self.actions.first(n)
        board, since = self.deal.board, list[Move]()
        for position in reversed(range(n)):
            action = actions[position]
            if kept := action.undone_to or action.checkpoint:
                board = kept
                break
            since[:0] = action.moves
        for move in since:
            board = self.deal.play_all(board, (move,))
        return Run(self.deal, board, History(), actions, n, actions.last.moves_made if n else 0)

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


def read_gesture(text: str) -> tuple[Gesture, bool]:
    """The moves of a step, and whether autoplay made them."""
    moves = tuple(map(Move.parse, text.removeprefix("+").split()))
    if not moves:
        raise NotationError("it has no moves")
    if DRAW in moves[:-1]:
        raise NotationError("a draw can only be the last move of a gesture")
    return moves, text.startswith("+")
