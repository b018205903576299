"""A match's log. Its events have the common layout, with compact moves and the revision last."""

from typing import Any

import msgspec

from engine.game.moves import ALL_MOVES, PLACES
from engine.race import Race, fold
from engine.race.actions import Gesture
from engine.race.events import EVENT_TYPES, REVISION, Created, Event, Moved
from engine.race.upcasts import ALWAYS_WRITTEN, UPCASTS
from engine.schema import Custom, UnknownData, fields_of
from race_server.runtime.event_log import EventCodec, EventLog

_MOVE_BYTES = {move: bytes(map(PLACES.index, move)) for move in ALL_MOVES}
_MOVES = {data: move for move, data in _MOVE_BYTES.items()}
_REVISION_AT = [field.name for field in fields_of(Created)].index("revision")
_pack = msgspec.msgpack.Encoder().encode
_unpack_move = msgspec.msgpack.Decoder(tuple[int, int, int, bytes, bool]).decode


def _gesture_bytes(moves: Gesture) -> bytes:
    return b"".join(map(_MOVE_BYTES.__getitem__, moves))


def _gesture(data: bytes) -> Gesture:
    return tuple([_MOVES[data[start : start + 2]] for start in range(0, len(data), 2)])


class MatchCodec(EventCodec[Event]):
    """Nearly every entry is a move, so moves skip the schema, until `Moved` gains a field."""

    def __init__(self) -> None:
        super().__init__(
            "match",
            EVENT_TYPES.values(),
            UPCASTS,
            always_written=ALWAYS_WRITTEN,
            custom={Gesture: Custom(_gesture_bytes, _gesture)},
        )
        self._moved = self.numbers[Moved]
        self._move_prefix = _pack((self._moved, 0, 0, 0, 0))[:2]
        self._skips_schema = len(fields_of(Moved)) == 4

    def encode(self, event: Event) -> bytes:
        if type(event) is Moved and self._skips_schema:
            moves = _gesture_bytes(event.moves)
            return _pack((self._moved, event.at, event.seat, moves, event.auto))
        return super().encode(event)

    def decode(self, entry: bytes) -> Event:
        if entry[:2] == self._move_prefix and self._skips_schema:
            try:
                _, at, seat, moves, auto = _unpack_move(entry)
                return Moved(at, seat, _gesture(moves), auto)
            except (ValueError, KeyError):
                pass  # The general way names what is wrong.
        return super().decode(entry)

    def to_fields(self, event: Event) -> list[Any]:
        """The revision goes last, where every version looks for it before it reads the rest."""
        fields = super().to_fields(event)
        if isinstance(event, Created):
            return [*fields[:_REVISION_AT], *fields[_REVISION_AT + 1 :], event.revision]
        return fields

    def from_fields(self, kind: type[Event], fields: list[Any]) -> Event:
        if kind is Created:
            *fields, revision = fields
            if revision > REVISION:
                raise UnknownData("this revision is not known")
            fields.insert(_REVISION_AT, revision)
        return super().from_fields(kind, fields)


_CODEC = MatchCodec()
MATCH_LOG: EventLog[Race, Event] = EventLog("match", _CODEC.encode, _CODEC.decode, fold)
