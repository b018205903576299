"""A match as a flat table, with a row for each move, for spreadsheets and databases."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.game import Move
from engine.race.actions import REWIND, UNDO
from engine.race.events import Kind
from engine.race.state import Race, Seat


class MoveRow(NamedTuple):
    """A row of `skippy export --format csv`: one card move, draw or undo."""

    # The match's code.
    match: str
    # The player's id.
    player: str
    # The player's name in that match.
    name: str
    # The player's action, from 1. The moves of one gesture share it.
    n: int
    # When the server took it, in milliseconds since the epoch.
    at: int
    # The move in notation, `undo`, or `rewind`. Undone moves keep their rows.
    move: str
    # The card that moved or was drawn, such as `TH`. Empty for an undo or a rewind.
    card: str | None
    # Milliseconds since the player's last action or their start, network delay included. It is 0
    # for autoplay, and for a gesture's later moves.
    think_ms: int
    # The player's cards home after it.
    home: int
    # `person`, `bot` or `ghost`.
    kind: Kind
    # The player's final place.
    place: int
    # The player's own goal.
    goal: int
    # The milliseconds added to their time for wasted moves.
    penalty: int
    # `race` (heats included), `quick`, `series`, `daily`, `posted`, `ghost`, or `practice` for a
    # game that was played alone and kept.
    match_kind: str
    # The match's goal, before any handicap.
    match_goal: int
    # `true` or `false`.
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
