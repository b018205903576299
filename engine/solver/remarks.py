"""What a review says in words. A card is written `10♠`, which needs no translation."""

from engine.game import DRAW, Board, Card, Move
from engine.sentences import Sentence, say

NO_MOVES = say("review_no_moves", "No move was made, so there is nothing to judge.")
FOUND_NOTHING = say(
    "review_found_nothing", "The review found no losing move, long pause or wasted stretch."
)
NEVER_WINNABLE = say("review_never_winnable", "The solver finds no way to win this deal.")
NO_PAUSE_OR_DETOUR = say("review_no_pause_or_detour", "There was no long pause and no detour.")
REST_IS_SEALED = say(
    "review_rest_sealed", "The rest of the review opens once nobody can play this deal."
)

_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def played(board: Board, move: Move) -> Sentence:
    card, onto = _cards(board, move)
    match "draw" if move == DRAW else move.target[0]:
        case "draw":
            return say("review_played_draw", "Played: a draw.")
        case "f":
            return say("review_played_home", "Played: {card} home.", card=card)
        case "c":
            return say("review_played_cell", "Played: {card} to a cell.", card=card)
    if onto:
        return say("review_played_onto", "Played: {card} onto {onto}.", card=card, onto=onto)
    return say("review_played_empty", "Played: {card} to an empty pile.", card=card)


def better(board: Board, move: Move) -> Sentence:
    card, onto = _cards(board, move)
    match "draw" if move == DRAW else move.target[0]:
        case "draw":
            return say("review_try_draw", "Try a draw.")
        case "f":
            return say("review_try_home", "Try {card} home.", card=card)
        case "c":
            return say("review_try_cell", "Try {card} to a cell.", card=card)
    if onto:
        return say("review_try_onto", "Try {card} onto {onto}.", card=card, onto=onto)
    return say("review_try_empty", "Try {card} to an empty pile.", card=card)


def as_json(sentences: tuple[Sentence, ...]) -> list[dict[str, object]]:
    return [sentence._asdict() for sentence in sentences]


def _cards(board: Board, move: Move) -> tuple[str, str]:
    if move == DRAW:
        return "", ""
    return _written(board.top(move.source)), _written(board.top(move.target))


def _written(card: Card | None) -> str:
    return card[0].replace("T", "10") + _SUITS[card[1]] if card else ""
