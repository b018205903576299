"""Picks the player rows that each racer gets, so that a large field costs no more a client."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from engine.race import Race, Seat, ranked
from race_server.matches import views
from race_server.protocol import pushes
from race_server.protocol.state import Player
from race_server.transport.push_queue import Parcel
from race_server.transport.subscriber import Subscriber

LEADERS = 5
# Players this close in place share a frame, which also holds the next player on either side.
_BAND = 4

Listing = pushes.Lobby | pushes.Progress


def parcels(
    race: Race, push: Listing, whole_up_to: int, seated: Mapping[str, Subscriber]
) -> Iterator[Parcel]:
    """`push` with the rows for each of the `seated`."""
    order = ranked(race)
    if len(order) <= whole_up_to:
        yield list(seated.values()), [replace(push, players=_rows(race, order, 0, whole_up_to))]
    else:
        yield from band_parcels(race, order, push, seated, all_bands(order))


def all_bands(order: list[Seat]) -> range:
    """A band is named by its first position in the order."""
    return range(0, len(order), _BAND)


def bands_showing(positions: Iterable[int]) -> list[int]:
    """The bands that have these positions in them or next to them."""
    return sorted({max(0, at + side) // _BAND * _BAND for at in positions for side in (-1, 1)})


def band_parcels(
    race: Race,
    order: list[Seat],
    push: Listing,
    seated: Mapping[str, Subscriber],
    bands: Iterable[int],
) -> Iterator[Parcel]:
    leaders = _rows(race, order, 0, LEADERS)
    for start in bands:
        band = (seated.get(seat.who.player) for seat in order[start : start + _BAND])
        if subscribers := [subscriber for subscriber in band if subscriber]:
            near = _rows(race, order, max(LEADERS, start - 1), start + _BAND + 1)
            yield subscribers, [replace(push, players=leaders + near)]


def _rows(race: Race, order: list[Seat], start: int, stop: int) -> list[Player]:
    return views.rows(race.table, enumerate(order[start:stop], start + 1))
