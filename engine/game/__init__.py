"""One game of Skippy: cards, deal, board, rules, notation and assists."""

from engine.game.assists import (
    autoplay,
    best_move,
    finishing_moves,
    held_after,
    home_move,
    next_home,
    send_all_home,
)
from engine.game.board import Board
from engine.game.cards import CARDS_IN_GAME, FACE_DOWN, Card
from engine.game.dealing import Deal, commitment, deal, normalise_seed
from engine.game.errors import IllegalMove, NotationError
from engine.game.moves import DRAW, Move
from engine.game.notation import play_text, read_move
from engine.game.stuck import is_stuck

__all__ = [
    "CARDS_IN_GAME",
    "DRAW",
    "FACE_DOWN",
    "Board",
    "Card",
    "Deal",
    "IllegalMove",
    "Move",
    "NotationError",
    "autoplay",
    "best_move",
    "commitment",
    "deal",
    "finishing_moves",
    "held_after",
    "home_move",
    "is_stuck",
    "next_home",
    "normalise_seed",
    "play_text",
    "read_move",
    "send_all_home",
]
