"""A match's events as entries of its log. `docs/log-format.md` describes the bytes."""

from typing import Any, cast

import msgpack
import msgspec

from engine.game import Move
from engine.game.moves import PLACES
from engine.race import Event, Race, Refusal, fold
from engine.race.events import EVENT_TYPES, Created, Moved
from engine.race.plain import field_types
from race_server.persistence.event_log import EventLog

LOG_FORMAT = 1
MATCH_LOGS = "match:"

_KINDS: tuple[type, ...] = tuple(EVENT_TYPES.values())
_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}
_SHAPES: dict[type, Any] = {
    kind: tuple[*field_types(kind).values()]  # type: ignore[misc]
    for kind in _KINDS
}
_MOVE_BYTES = {
    Move(source, target): bytes((first, second))
    for first, source in enumerate(PLACES)
    for second, target in enumerate(PLACES)
}
_MOVES = {data: move for move, data in _MOVE_BYTES.items()}
_pack = msgpack.Packer().pack


def log_name(code: str) -> str:
    return MATCH_LOGS + code


def encode(event: Event) -> bytes:
    if type(event) is Moved:
        moves = b"".join([_MOVE_BYTES[move] for move in event.moves])
        return _pack((_NUMBERS[Moved], event.at, event.seat, moves, event.auto))
    kind: type = type(event)
    fields = [getattr(event, name) for name in field_types(kind)]
    return _pack((_NUMBERS[kind], *fields, *([LOG_FORMAT] if kind is Created else [])))


def decode(entry: bytes) -> Event:
    """Raises a `damaged` refusal for an entry that this version can't read."""
    try:
        number, *fields = msgpack.unpackb(entry)
        if number >= len(_KINDS) or (_KINDS[number] is Created and fields.pop() > LOG_FORMAT):
            raise Refusal("damaged", "this match was stored by a newer version of Skippy Race")
        kind = _KINDS[number]
        if kind is Moved:
            at, seat, data, auto = msgspec.convert(fields, tuple[int, int, bytes, bool])
            moves = tuple(_MOVES[data[start : start + 2]] for start in range(0, len(data), 2))
            return Moved(at, seat, moves, auto)
        return cast(Event, kind(*msgspec.convert(fields, _SHAPES[kind])))
    except (ValueError, TypeError, LookupError, OverflowError, msgspec.ValidationError):
        raise damage() from None


MATCH_LOG: EventLog[Race, Event] = EventLog("match", encode, decode, fold)

folded, damage = MATCH_LOG.folded, MATCH_LOG.damage
read_page, read_pages, load_race = MATCH_LOG.read_page, MATCH_LOG.read_pages, MATCH_LOG.load
