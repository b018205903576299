"""A seat's position as the server confirmed it, and as it will be once the rest has arrived."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.game import FACE_DOWN, Board, Card, IllegalMove, Move
from race_server.protocol import requests, state

Gesture = tuple[Move, ...]
# The card that a draw turns, by how many cards the stock holds before it.
Faces = Mapping[int, Card]


class Action(NamedTuple):
    """A gesture, or with no moves an undo."""

    n: int
    moves: Gesture
    auto: bool

    def request(self, match: str) -> requests.Move | requests.Undo:
        if not self.moves:
            return requests.Undo(self.n, match=match)
        return requests.Move(self.n, [*map(str, self.moves)], self.auto, match=match)


class Position(NamedTuple):
    """A board after action `n`, with the gestures that an undo can take back."""

    n: int
    board: Board
    gestures: tuple[Gesture, ...] = ()

    @staticmethod
    def read(n: int, board: state.Board, gestures: state.Gestures) -> "Position":
        return Position(n, board.playable(), tuple(tuple(map(Move.parse, x)) for x in gestures))

    def after(self, action: Action, faces: Faces) -> "Position":
        """The position that an action leads to. Raises `IllegalMove`."""
        board, gestures = self.board, self.gestures
        if not action.moves:
            if not gestures:
                raise IllegalMove("there is nothing to undo")
            for move in reversed(gestures[-1]):
                board = board.take_back(move)
            return Position(action.n, board, gestures[:-1])
        for move in action.moves:
            board = board.play(move, faces.get(board.stock, FACE_DOWN))
        if action.auto and gestures:
            return Position(action.n, board, (*gestures[:-1], gestures[-1] + action.moves))
        return Position(action.n, board, (*gestures, action.moves))


class Prediction:
    """The `confirmed` position, the `pending` actions, and the position `shown` after them.

    Cards that the server sent ahead are kept here, and reach a board only by being drawn.
    """

    def __init__(self, position: Position) -> None:
        self.confirmed = self.shown = position
        self.pending: deque[Action] = deque()
        self._ahead: dict[int, Card] = {}

    def reset(self, position: Position) -> None:
        """Go to a position, and drop what was predicted."""
        self.confirmed = self.shown = position
        self.pending.clear()

    def learn(self, stock: int, ahead: Sequence[str]) -> None:
        """Note the next cards of a stock that holds `stock`, and turn any that are drawn by now."""
        self._ahead.update((stock - depth, Card(card)) for depth, card in enumerate(ahead))
        if ahead:
            self._predict()

    def add(self, moves: Gesture, auto: bool) -> None:
        action = Action(self.shown.n + 1, moves, auto)
        self.shown = self.shown.after(action, self._ahead)
        self.pending.append(action)

    def confirm(self, drawn: Card | None) -> None:
        """Note that the oldest pending action is stored."""
        faces = {self.confirmed.board.stock: drawn} if drawn else {}
        self.confirmed = self.confirmed.after(self.pending.popleft(), faces)
        if drawn or not self.pending:
            self._predict()

    def leads_to(self, stored: Position) -> bool:
        """Whether the server's position is the confirmed one, plus perhaps pending actions."""
        if stored.n == self.confirmed.n:
            return stored == self.confirmed
        return self.confirmed.n < stored.n <= self.shown.n

    def _predict(self) -> None:
        self.shown = self.confirmed
        for action in self.pending:
            self.shown = self.shown.after(action, self._ahead)
