"""Picks the player rows that each racer gets, so that a large field costs no more a client."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from engine.race import Race, Seat, ranked
from race_server.broadcast.push_queue import Parcel
from race_server.broadcast.subscriber import Subscriber
from race_server.matches import views
from race_server.protocol import pushes
from race_server.protocol.state import Player

LEADERS = 5
# Players this close in place share a frame, which also holds the next player on either side.
_BAND = 4


def parcels(
    race: Race,
    push: pushes.Lobby | pushes.Progress,
    whole_up_to: int,
    seated: Mapping[str, Subscriber],
) -> Iterator[Parcel]:
    """`push` with the rows for each of the `seated`."""
    order = ranked(race)
    if len(order) <= whole_up_to:
        yield list(seated.values()), [replace(push, players=_rows(race, order, 0, whole_up_to))]
        return
    leaders = _rows(race, order, 0, LEADERS)
    for start in range(0, len(order), _BAND):
        band = (seated.get(seat.who.player) for seat in order[start : start + _BAND])
        if subscribers := [subscriber for subscriber in band if subscriber]:
            near = _rows(race, order, max(LEADERS, start - 1), start + _BAND + 1)
            yield subscribers, [replace(push, players=leaders + near)]


def _rows(race: Race, order: list[Seat], start: int, stop: int) -> list[Player]:
    return views.rows(race.table, enumerate(order[start:stop], start + 1))
