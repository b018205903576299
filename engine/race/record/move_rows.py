"""A match as a flat table, with a row for each move, for spreadsheets and databases."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.game import Move
from engine.race.actions import REWIND, UNDO
from engine.race.events import Kind
from engine.race.state import Race, Seat


class MoveRow(NamedTuple):
    """A card move, a draw or an undo. `docs/data.md` describes the columns."""

    match: str
    player: str
    name: str
    n: int
    at: int
    move: str
    card: str | None
    think_ms: int
    home: int
    kind: Kind
    place: int
    goal: int
    penalty: int
    match_kind: str
    match_goal: int
    ranked: bool


def move_rows(race: Race) -> Iterator[MoveRow]:
    """Each player's moves in order, a player at a time, in a finished match. They show the deal."""
    finish = race.info.finish
    assert finish is not None
    places = {standing.player: standing.place for standing in finish.standings}
    for seat in race.seats.values():
        if seat.run.n:
            yield from _rows_of(race, seat, places[seat.who.player])


def _rows_of(race: Race, seat: Seat, place: int) -> Iterator[MoveRow]:
    info, who = race.info, seat.who
    result = place, seat.goal, seat.penalty
    terms = info.origin.kind, info.settings.goal, info.settings.ranked
    board, idle_since = info.deal.board, info.joined_late.get(seat.number, 0)
    for n, action in enumerate(seat.run.actions, 1):
        at = (info.starts_at or 0) + action.at
        think = 0 if action.auto else max(0, action.at - idle_since)
        moves: tuple[Move | None, ...] = action.moves or (None,)
        for move in moves:
            board = action.undone_to or info.deal.play_all(board, (move,) if move else ())
            back = REWIND if action.rewound else UNDO
            text, card = (str(move), board.top(move.target)) if move else (back, None)
            played = n, at, text, card, think, board.home
            yield MoveRow(info.match, who.player, who.name, *played, who.kind, *result, *terms)
            think = 0
        idle_since = action.at
