"""A review's coaching in words, for `skippy review` and the terminal's review page."""

from typing import NamedTuple

from engine.game import DRAW, Board, Move
from engine.game.cards import card_name
from engine.race import Run
from engine.race.view import board_after
from engine.solver.coaching import Coaching
from engine.solver.costly import CostlyPlace
from engine.solver.mistakes import Mistake

_TARGETS = {"f": "home", "c": "to a cell", "t": "to an empty pile"}


class Lesson(NamedTuple):
    """A remark on the position after action `n`, and the `better` moves from there, if any."""

    n: int
    at: int
    text: str
    better: tuple[Move, ...]


def lessons(coaching: Coaching, run: Run, *, with_notation: bool = False) -> list[Lesson]:
    """The losing move first, then the costliest places."""

    def words(board: Board, move: Move) -> str:
        return _move_in_words(board, move) + f" ({move})" * with_notation

    found = []
    if mistake := coaching.mistake:
        played = words(mistake.board, mistake.played[0])
        played += " and what went with it" * (len(mistake.played) > 1)
        text = _about_mistake(mistake, played, words(mistake.board, mistake.better))
        found.append(Lesson(mistake.n, mistake.at, text, (mistake.better,)))
    for place in coaching.costly:
        text = _about_place(place)
        if place.better:
            text += f" Try {words(board_after(run, place.n), place.better[0])}."
        found.append(Lesson(place.n, place.at, text, place.better))
    return found


def _move_in_words(board: Board, move: Move) -> str:
    card, onto = board.top(move.source), board.top(move.target)
    if move == DRAW or card is None:
        return "a draw"
    kind = move.target[0]
    where = f"onto the {card_name(onto)}" if onto and kind == "t" else _TARGETS[kind]
    return f"the {card_name(card)} {where}"


def _about_mistake(mistake: Mistake, played: str, better: str) -> str:
    if mistake.verdict == "lost":
        return f"The losing move was {played}. With {better}, it could still be won."
    opening = f"The likely losing move was {played}."
    if mistake.orders == 1:
        return f"{opening} The solver finds no win after it, but wins with {better}."
    return (
        f"{opening} Of {mistake.orders} shuffles of the stock, the solver wins "
        f"{mistake.wins_played} after it, and {mistake.wins_better} after {better}."
    )


def _about_place(place: CostlyPlace) -> str:
    seconds = f"{place.time / 1000:.0f} s"
    if place.kind == "pause":
        return f"A pause of {seconds}."
    if place.kind == "detour":
        moves = f"{place.moves} move{'s' * (place.moves > 1)}"
        return f"{moves} and {seconds} ended in the same position."
    return f"{len(place.better) + place.moves} moves, where {len(place.better)} would do."
