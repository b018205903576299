"""Which player rows each socket gets, so that a large field costs each no more than a small one."""

from collections.abc import Iterator, Mapping

from engine.race import Race, ranked, view
from race_server.gateway.gallery import Gallery
from race_server.gateway.socket import Socket
from race_server.protocol import Message

LEADERS = 5
# Players this close in place share a frame, which also holds the next player on either side.
_BAND = 4


def shares(
    race: Race, seated: Mapping[str, Socket], gallery: Gallery, whole_up_to: int
) -> Iterator[tuple[list[Socket], list[Message]]]:
    """Groups of sockets, each with its rows. A socket is in one group only."""
    order = ranked(race)
    rows = view.rows(race.table, enumerate(order, 1))
    if len(rows) <= whole_up_to:
        yield list({*seated.values(), *gallery}), rows
        return
    for start in range(0, len(order), _BAND):
        band = (seated.get(seat.who.player) for seat in order[start : start + _BAND])
        if sockets := [socket for socket in band if socket and socket not in gallery]:
            yield sockets, rows[:LEADERS] + rows[max(LEADERS, start - 1) : start + _BAND + 1]
    places = {seat.number: place for place, seat in enumerate(order)} if gallery.groups else {}
    for choice, group in gallery.groups.items():
        shown = {*range(LEADERS), *(places[seat.number] for seat in choice.seats(race))}
        yield list(group), [rows[place] for place in sorted(shown)]
