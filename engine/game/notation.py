"""Moves as people type and save them."""

import re
from collections.abc import Iterator

from engine.game.board import Board
from engine.game.dealing import Deal
from engine.game.errors import IllegalMove, NotationError
from engine.game.moves import CELLS, DRAW, FOUNDATIONS, PLACES, Move

_TYPED_MOVE = re.compile(r"([a-z]\d{0,3})(?:\s*(?:->|>|-)\s*|\s+)([a-z]\d{0,3})")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def read_move(text: str, board: Board) -> Move:
    """Read one typed move, such as `T3 > t7`, `w f` or `draw`.

    A bare `f` or `c` is the first foundation or cell that takes the card on this board.
    """
    typed = text.strip().lower()
    if typed == "draw":
        return DRAW
    found = _TYPED_MOVE.fullmatch(typed)
    if not found:
        raise NotationError(f"{text.strip()[:30]!r} is not a move like t3-t7, w-f or draw")
    source, target = found.groups()
    for place in (source,) if target in ("f", "c") else (source, target):
        if place not in PLACES:
            raise NotationError(f"{place} is not a place: use t1-t16, c1-c4, f1-f8, s or w")
    if target in ("f", "c"):
        return _first_accepting(board, source, FOUNDATIONS if target == "f" else CELLS)
    return Move(source, target)


def _first_accepting(board: Board, source: str, places: tuple[str, ...]) -> Move:
    legal = board.targets(source)
    for place in places:
        if place in legal:
            return Move(source, place)
    if board.top(source) is None:
        raise IllegalMove(board.refusal(Move(source, places[0])))
    raise IllegalMove("no cell is free" if places is CELLS else "no foundation takes that card yet")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered as an editor shows them."""
    for number, line in enumerate(_LINE_BREAK.split(text), start=1):
        if line.strip():
            yield number, line


def play_text(dealt: Deal, text: str) -> Board:
    """Play a saved list of moves from the opening board. An error names its line."""
    board = dealt.board
    for number, line in numbered_lines(text):
        for typed in filter(str.strip, re.split("[,;]", line.partition("#")[0])):
            try:
                board = dealt.play(board, read_move(typed, board))
            except IllegalMove as error:
                raise IllegalMove(f"line {number}: {' '.join(typed.split())}: {error}") from None
            except NotationError as error:
                raise NotationError(f"line {number}: {error}") from None
    return board
