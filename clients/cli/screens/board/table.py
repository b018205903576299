"""Turns keys and clicks into gestures, alone or in a race."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Protocol

from clients.cli.screens.board.art import Marks
from clients.cli.screens.ui.words import sentence
from engine.game import (
    DRAW,
    FACE_DOWN,
    Board,
    Card,
    IllegalMove,
    Move,
    autoplay,
    best_move,
    finishing_moves,
    held_after,
    home_move,
    send_all_home,
)
from engine.game.cards import card_name
from engine.game.moves import FOUNDATIONS, STOCK, WASTE


class Game(Protocol):
    """A game whose changes show at once. A refusal raises `IllegalMove`."""

    @property
    def board(self) -> Board: ...
    @property
    def goal(self) -> int: ...
    @property
    def online(self) -> bool: ...
    def play(self, moves: Sequence[Move], *, auto: bool = False) -> None: ...
    def undo(self) -> None: ...


class Preferences(Protocol):
    autoplay: bool


class Table:
    """`held` cards were taken back from home, and autoplay leaves them alone."""

    def __init__(self, game: Game, preferences: Preferences) -> None:
        self.game = game
        self.preferences = preferences
        self.in_hand: str | None = None
        self.refusal = ""
        self.held: frozenset[Card] = frozenset()
        self._inputs: deque[Callable[[], None]] = deque()
        self._autoplay_due = False
        self._busy = False

    @property
    def marks(self) -> Marks:
        if self.in_hand is None:
            return Marks()
        return Marks(self.in_hand, frozenset(self.game.board.targets(self.in_hand)))

    def press(self, place: str, *, pick_up: bool = False) -> None:
        """Put the card in hand on `place`, or else play or pick up the card that lies there."""
        self._take(lambda: self._press(place, pick_up))

    def send_home(self) -> None:
        """The card in hand, or else every card that can go."""
        self._take(self._send_home)

    def play(self, move: Move) -> None:
        self._take(lambda: self._play([move]))

    def undo(self) -> None:
        self._take(self._undo)

    def put_down(self) -> None:
        self._inputs.clear()
        self.in_hand, self.refusal = None, ""

    def start_afresh(self) -> None:
        """For a board that has changed by no move of the player's."""
        self.put_down()
        self.held, self._autoplay_due = frozenset(), False

    def catch_up(self) -> None:
        """Go on with what waited for the face of a drawn card."""
        # A move tells the game's listeners, and they may call this before the move has returned.
        if not self._busy:
            self._busy = True
            try:
                self._work_off_inputs()
            finally:
                self._busy = False

    def _work_off_inputs(self) -> None:
        while True:
            try:
                self._play_by_itself()
                if not self._inputs:
                    return
                self.refusal = ""
                self._inputs[0]()
            except _CardUnseen:
                return
            except IllegalMove as error:
                self.refusal = sentence(str(error))
            if self._inputs:
                self._inputs.popleft()

    def _take(self, action: Callable[[], None]) -> None:
        self._inputs.append(action)
        self.catch_up()

    def _press(self, place: str, pick_up: bool) -> None:
        if place == STOCK:
            self.in_hand = None
            self._play([DRAW])
        elif self.in_hand is not None:
            source, self.in_hand = self.in_hand, None
            if place != source:
                self._play([Move(source, place)])
        else:
            self._start_from(place, pick_up)

    def _start_from(self, place: str, pick_up: bool) -> None:
        if place == WASTE:
            self._await_drawn_card()
        board = self.game.board
        card = board.top(place)
        if card is None or card == FACE_DOWN:
            raise IllegalMove(board.refusal(Move(place, place)))
        if not board.targets(place):
            raise IllegalMove(f"the {card_name(card)} has nowhere to go, and no cell is free")
        # One stray key must not take a card off a foundation.
        if pick_up or place in FOUNDATIONS:
            self.in_hand = place
        elif move := best_move(board, place):
            self._play([move])
        else:
            raise IllegalMove(f"the {card_name(card)} has nowhere better to go")

    def _send_home(self) -> None:
        if self.in_hand is None:
            self._await_drawn_card()
            moves, reason = send_all_home(self.game.board), "no card can go home now"
        else:
            move, self.in_hand = home_move(self.game.board, self.in_hand), None
            moves, reason = [move] if move else [], "no foundation takes that card yet"
        if not moves:
            raise IllegalMove(reason)
        self._play(self._up_to_goal(moves))

    def _undo(self) -> None:
        self.in_hand, self._autoplay_due = None, False
        before = _cards_home(self.game.board)
        self.game.undo()
        after = _cards_home(self.game.board)
        self.held = self.held.union(before - after).difference(after - before)

    def _await_drawn_card(self) -> None:
        if self.game.board.top(WASTE) == FACE_DOWN and self.game.online:
            raise _CardUnseen

    def _play(self, moves: list[Move]) -> None:
        held = held_after(self.held, self.game.board, moves)
        self.game.play(moves)
        self.held, self._autoplay_due = held, True

    def _play_by_itself(self) -> None:
        """Autoplay and the finish follow a move, and follow again when a drawn card is seen."""
        if not self._autoplay_due or self.in_hand:
            return
        board = self.game.board
        self._autoplay_due = FACE_DOWN in board.pile(WASTE)
        moves = finishing_moves(board, self.game.goal)
        if self.preferences.autoplay and not moves:
            moves = self._up_to_goal(autoplay(board, self.held))
        if moves:
            self.game.play(moves, auto=True)

    def _up_to_goal(self, moves_home: list[Move]) -> list[Move]:
        return moves_home[: max(0, self.game.goal - self.game.board.home)]


class _CardUnseen(Exception):
    """The input needs the card just drawn, and the server has not told it yet."""


def _cards_home(board: Board) -> Counter[Card]:
    return Counter(card for place in FOUNDATIONS for card in board.pile(place))
