"""Picks the player rows that each client gets, so that a large field costs no more a client."""

from collections.abc import Iterable, Iterator, Mapping

from engine.race import Race, ranked, view
from race_server.broadcast.push_queue import Parcel
from race_server.broadcast.spectators import Choice, Spectators
from race_server.broadcast.subscriber import Subscriber
from race_server.protocol import Message

LEADERS = 5
# Players this close in place share a frame, which also holds the next player on either side.
_BAND = 4


def parcels(
    race: Race,
    heading: Message,
    whole_up_to: int,
    seated: Mapping[str, Subscriber],
    spectators: Spectators,
    moves: Mapping[Choice, list[Message]],
) -> Iterator[Parcel]:
    """`heading` with its rows, once for each subscriber. Spectators get their `moves` before it."""
    order = ranked(race)
    large = len(order) > whole_up_to
    first = view.rows(race.table, enumerate(order[:LEADERS] if large else order, 1))

    def with_rows(indexes: Iterable[int]) -> Message:
        placed = ((at + 1, order[at]) for at in indexes if len(first) <= at < len(order))
        return {**heading, "players": first + view.rows(race.table, placed)}

    width = _BAND if large else whole_up_to
    for start in range(0, len(order), width):
        band = (seated.get(seat.who.player) for seat in order[start : start + width])
        if subscribers := [
            subscriber for subscriber in band if subscriber and subscriber not in spectators
        ]:
            yield subscribers, [with_rows(range(start - 1, start + width + 1) if large else ())]
    places = {seat.number: at for at, seat in enumerate(order)} if spectators.groups else {}
    for choice, group in spectators.groups.items():
        followed = sorted(places[seat.number] for seat in choice.seats(race))
        yield group, [*moves.get(choice, ()), with_rows(followed)]
