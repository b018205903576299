"""One player's moves and undos, packed in bytes because a server holds millions of them."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from engine.game import Board, Card, Move
from engine.game.cards import DECK
from engine.game.moves import ALL_MOVES
from engine.history import History, PackedRows

Gesture = tuple[Move, ...]

# Milliseconds since the start, and `t1-t2 s-w`, `+t3-f1` (added by autoplay), `undo`,
# `rewind 12` (so many gestures taken back at once) or `resign`.
Step = tuple[int, str]
UNDO = "undo"
REWIND = "rewind"
RESIGN = "resign"

# A board is kept after this many moves, so that any earlier one is quick to find.
_CHECKPOINT_MOVES = 48

_SINGLES: tuple[Gesture, ...] = tuple((move,) for move in ALL_MOVES)
_SINGLE_NUMBERS = {gesture: number for number, gesture in enumerate(_SINGLES)}
_CARDS = (None, *DECK)
_CARD_NUMBERS = {card: number for number, card in enumerate(_CARDS)}


class Action(NamedTuple):
    """An accepted gesture, or an undo, which has no moves and keeps the board that it led to.

    A rewind is an undo of as many gestures as it has `rewound`.
    """

    at: int
    moves: Gesture
    auto: bool
    drawn: Card | None
    home: int
    undone_to: Board | None
    rewound: int = 0

    @property
    def step(self) -> Step:
        if self.rewound:
            return self.at, f"{REWIND} {self.rewound}"
        text = "+" * self.auto + " ".join(map(str, self.moves))
        return self.at, text or UNDO


class _Rows(PackedRows, frozen=True):
    """One row for each action: `at`, the gesture's number, the drawn card, and 2 * home + auto."""

    LAYOUT = struct.Struct("<qiBB")


class _Extra(msgspec.Struct, frozen=True, gc=False):
    """The part of an action that does not fit in its row: several moves, or a board."""

    moves: Gesture
    undone_to: Board | None
    checkpoint: bytes | None
    move_count: int
    rewound: int = 0


class Actions(msgspec.Struct, frozen=True, gc=False):
    """An immutable sequence of `Action`. A negative gesture's number points into `_extras`."""

    _rows: _Rows = _Rows()
    _extras: History[_Extra] = History()

    def with_gesture(
        self, at: int, moves: Gesture, auto: bool, drawn: Card | None, board: Board, move_count: int
    ) -> "Actions":
        """Add a gesture. `board` and `move_count` are the game's after it."""
        number, extras = _SINGLE_NUMBERS.get(moves), self._extras
        is_checkpoint = move_count % _CHECKPOINT_MOVES < len(moves)
        if number is None or is_checkpoint:
            checkpoint = _packed_board(board) if is_checkpoint else None
            number, extras = ~len(extras), extras.add(_Extra(moves, None, checkpoint, move_count))
        rows = self._rows.add(at, number, _CARD_NUMBERS[drawn], 2 * board.home + auto)
        return Actions(rows, extras)

    def with_undo(self, at: int, board: Board, move_count: int, rewound: int) -> "Actions":
        rows = self._rows.add(at, ~len(self._extras), 0, 2 * board.home)
        return Actions(rows, self._extras.add(_Extra((), board, None, move_count, rewound)))

    def up_to(self, at: int) -> "Actions":
        """The actions that were taken by that time."""
        count = bisect_right(self._rows, at, key=lambda row: row[0])
        return Actions(self._rows.first(count), self._extras)

    def since_last_board(self) -> tuple[Board | None, int, list[Move]]:
        """The latest stored board (None for the opening), its move count, and the moves since."""
        since: list[Move] = []
        for position in reversed(range(len(self))):
            number = self._rows[position][1]
            if number >= 0:
                since[:0] = _SINGLES[number]
                continue
            extra = self._extras[~number]
            if kept := extra.undone_to or (extra.checkpoint and _unpacked_board(extra.checkpoint)):
                return kept, extra.move_count, since
            since[:0] = extra.moves
        return None, 0, since

    def home_after(self, n: int) -> int:
        """The cards home after action `n`, which counts from 1."""
        return int(self._rows[n - 1][3] // 2)

    @property
    def last(self) -> Action:
        return self[len(self) - 1]

    def __getitem__(self, position: int) -> Action:
        return self._unpacked(self._rows[position])

    def __iter__(self) -> Iterator[Action]:
        return map(self._unpacked, self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _unpacked(self, row: tuple[Any, ...]) -> Action:
        at, number, drawn, last = row
        home, auto = last // 2, last % 2 == 1
        if number >= 0:
            return Action(at, _SINGLES[number], auto, _CARDS[drawn], home, None)
        extra = self._extras[~number]
        return Action(at, extra.moves, auto, _CARDS[drawn], home, extra.undone_to, extra.rewound)


def interned(gesture: Gesture) -> Gesture:
    """The same gesture. A single move becomes one shared tuple, which saves memory."""
    number = _SINGLE_NUMBERS.get(gesture)
    return gesture if number is None else _SINGLES[number]


def _packed_board(board: Board) -> bytes:
    """A byte for each card, and a zero between piles."""
    piles = b"\0".join([bytes(map(_CARD_NUMBERS.__getitem__, pile)) for pile in board.piles])
    return bytes((ord(board.base), board.stock, board.home)) + piles


def _unpacked_board(packed: bytes) -> Board:
    base, stock, home = packed[:3]
    piles = [tuple([DECK[number - 1] for number in pile]) for pile in packed[3:].split(b"\0")]
    return Board(chr(base), tuple(piles), stock, home)
