"""Picks the player rows that each racer gets, so that a large field costs no more a client."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from engine.race import Race, ranked
from race_server.broadcast.push_queue import Parcel
from race_server.broadcast.subscriber import Subscriber
from race_server.matches import views
from race_server.protocol.base import Push
from race_server.protocol.state import Player

LEADERS = 5
# Players this close in place share a frame, which also holds the next player on either side.
_BAND = 4


def parcels(
    race: Race,
    make_push: Callable[[Race, list[Player]], Push],
    whole_up_to: int,
    seated: Mapping[str, Subscriber],
) -> Iterator[Parcel]:
    """A push with rows for each of the `seated`."""
    order = ranked(race)
    large = len(order) > whole_up_to
    first = views.rows(race.table, enumerate(order[:LEADERS] if large else order, 1))

    def with_rows(indexes: Iterable[int]) -> Push:
        placed = ((at + 1, order[at]) for at in indexes if len(first) <= at < len(order))
        return make_push(race, first + views.rows(race.table, placed))

    width = _BAND if large else whole_up_to
    for start in range(0, len(order), width):
        band = (seated.get(seat.who.player) for seat in order[start : start + width])
        if subscribers := [subscriber for subscriber in band if subscriber]:
            yield subscribers, [with_rows(range(start - 1, start + width + 1) if large else ())]
