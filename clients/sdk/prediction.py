"""A seat's position as the server confirmed it, and as it will be once the rest has arrived."""

from collections import deque
from typing import NamedTuple

from clients.sdk.connection import Frame
from engine.game import FACE_DOWN, Board, Card, IllegalMove, Move

Gesture = tuple[Move, ...]


class Action(NamedTuple):
    """A gesture, or with no moves an undo."""

    n: int
    moves: Gesture
    auto: bool

    def request(self) -> Frame:
        if not self.moves:
            return {"type": "undo", "n": self.n}
        return {"type": "move", "n": self.n, "moves": [*map(str, self.moves)], "auto": self.auto}


class Position(NamedTuple):
    """A board after action `n`, with the gestures that an undo can take back."""

    n: int
    board: Board
    gestures: tuple[Gesture, ...] = ()

    @staticmethod
    def read(frame: Frame) -> "Position":
        gestures = tuple(tuple(map(Move.parse, moves)) for moves in frame["gestures"])
        return Position(frame["n"], Board.from_json(frame["board"]), gestures)

    def after(self, action: Action, drawn: Card = FACE_DOWN) -> "Position":
        """Raises `IllegalMove`."""
        board, gestures = self.board, self.gestures
        if not action.moves:
            if not gestures:
                raise IllegalMove("there is nothing to undo")
            for move in reversed(gestures[-1]):
                board = board.take_back(move)
            return Position(action.n, board, gestures[:-1])
        for move in action.moves:
            board = board.play(move, drawn)
        if action.auto and gestures:
            return Position(action.n, board, (*gestures[:-1], gestures[-1] + action.moves))
        return Position(action.n, board, (*gestures, action.moves))


class Prediction:
    def __init__(self, position: Position) -> None:
        self.confirmed = self.shown = position
        self.pending: deque[Action] = deque()

    def add(self, moves: Gesture, auto: bool) -> None:
        action = Action(self.shown.n + 1, moves, auto)
        self.shown = self.shown.after(action)
        self.pending.append(action)

    def confirm(self, drawn: Card | None) -> None:
        """The oldest pending action is stored."""
        self.confirmed = self.confirmed.after(self.pending.popleft(), drawn or FACE_DOWN)
        if drawn or not self.pending:
            self.shown = self.confirmed
            for action in self.pending:
                self.shown = self.shown.after(action)

    def leads_to(self, stored: Position) -> bool:
        """Whether the server's position is the confirmed one, plus perhaps pending actions."""
        if stored.n == self.confirmed.n:
            return stored == self.confirmed
        return self.confirmed.n < stored.n <= self.shown.n
