"""Shortcuts that every client offers. They look only at the face-up cards."""

from collections.abc import Callable, Collection, Iterable

from engine.game.board import Board
from engine.game.cards import RANK_ABOVE, Card, height
from engine.game.moves import CELLS, DRAW, FOUNDATION_SUIT, FOUNDATIONS, STOCK, TABLEAU, WASTE, Move

_AWAY_FROM_HOME = (WASTE, *CELLS, *TABLEAU)


def home_move(board: Board, source: str) -> Move | None:
    """The move that sends the card at `source` home, if there is one."""
    if source in FOUNDATIONS:
        return None
    return next((Move(source, to) for to in board.targets(source) if to in FOUNDATIONS), None)


def best_move(board: Board, source: str) -> Move | None:
    """What one click on `source` does: home, else the best pile, else a free cell.

    A move that gains nothing (cell to cell, a lone card to an empty pile) is never chosen.
    """
    if source == STOCK:
        return DRAW if board.stock else None
    if move := home_move(board, source):
        return move
    targets = board.targets(source)
    alone = source in TABLEAU and len(board.pile(source)) == 1
    piles = [to for to in targets if to in TABLEAU and (board.pile(to) or not alone)]
    if piles:
        return Move(source, min(piles, key=lambda to: _harm(board, source, to)))
    cells = [to for to in targets if to in CELLS and source not in CELLS]
    return Move(source, cells[0]) if cells else None


def _harm(board: Board, source: str, target: str) -> tuple[int, bool]:
    """How many cards that go home earlier the move would bury; then an empty pile first."""
    moving = height(board.pile(source)[-1][0], board.base)
    pile = board.pile(target)
    buried = sum(height(card[0], board.base) < moving for card in pile)
    return buried, bool(pile)


def autoplay(board: Board, held: Collection[Card] = ()) -> list[Move]:
    """Send home base-rank cards, and any card once all eight of the rank below are home.

    `held` cards stay where they are; `held_after` keeps that set.
    """

    def is_safe(board: Board, card: Card) -> bool:
        lowest = min(len(board.pile(place)) for place in FOUNDATIONS)
        return card not in held and height(card[0], board.base) <= lowest

    return _send_home(board, is_safe)


def held_after(held: Collection[Card], board: Board, moves: Iterable[Move]) -> frozenset[Card]:
    """The cards that autoplay must leave alone once the player has made `moves` on `board`.

    A card taken off a foundation is held until the player sends one like it home.
    """
    cards = set(held)
    for move in moves:
        if card := board.top(move.source):
            if move.target in FOUNDATIONS:
                cards.discard(card)
            elif move.source in FOUNDATIONS:
                cards.add(card)
        board = board.play(move)
    return frozenset(cards)


def send_all_home(board: Board) -> list[Move]:
    """Every move home that can be made, one after another, lowest cards first."""
    return _send_home(board, lambda _board, _card: True)


def finishing_moves(board: Board, goal: int) -> list[Move]:
    """The moves home that reach `goal` with nothing left to decide, or none if they fall short."""
    moves = send_all_home(board)
    return moves[: goal - board.home] if board.home < goal <= board.home + len(moves) else []


def _send_home(board: Board, allowed: Callable[[Board, Card], bool]) -> list[Move]:
    moves: list[Move] = []
    while True:
        wanted = {card: to for to, card in reversed(next_home(board).items())}
        ready = [
            (height(card[0], board.base), Move(source, wanted[card]))
            for source in _AWAY_FROM_HOME
            if (card := board.top(source)) is not None and card in wanted and allowed(board, card)
        ]
        if not ready:
            return moves
        _, move = min(ready, key=lambda choice: choice[0])
        moves.append(move)
        board = board.play(move)


def next_home(board: Board) -> dict[str, Card]:
    """The card that each unfinished foundation takes next."""
    return {
        place: Card((RANK_ABOVE[pile[-1][0]] if pile else board.base) + FOUNDATION_SUIT[place])
        for place in FOUNDATIONS
        if len(pile := board.pile(place)) < 13
    }
