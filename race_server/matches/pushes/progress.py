"""The push `progress`: which rows each receiver is shown, and what has changed in them."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from engine.race import Race, Seat, ranked
from engine.race.state import MatchInfo
from race_server.matches import views
from race_server.protocol.pushes import Progress
from race_server.protocol.state import Player
from race_server.runtime.topics import Subscriber
from race_server.transport.writer import Outbox, broadcast

# In a larger field a racer is shown only the leaders and their own neighbours, so that a player's
# traffic does not grow with the field.
WHOLE_FIELD = 16
_LEADERS = 5
# This many racers with adjacent places share their rows, which include one more on either side.
_BAND = 4


class Receiver:
    """A connection that follows a race, as a racer or a spectator.

    `shown` is the whole `progress` that its pushes add up to. It is None after a reply or another
    push has given it rows, and the next `progress` is then a whole one.
    """

    def __init__(self, subscriber: Subscriber) -> None:
        self.subscriber = subscriber
        self.outbox = subscriber.outbox
        self.shown: Progress | None = None


def show_progress(receivers: Iterable[Receiver], whole: Progress) -> None:
    """Push each receiver what has changed for it. Those who were shown the same share a frame."""
    groups: dict[int, tuple[Progress | None, list[Outbox]]] = {}
    for receiver in receivers:
        before, receiver.shown = receiver.shown, whole
        if group := groups.get(id(before)):
            group[1].append(receiver.outbox)
        else:
            groups[id(before)] = before, [receiver.outbox]
    for before, outboxes in groups.values():
        if before != whole:
            broadcast(outboxes, _changes(before, whole))


def _changes(before: Progress | None, after: Progress) -> Progress:
    known = {row.player: row for row in before.players} if before else {}
    if known.keys() != {row.player for row in after.players}:
        return after
    changed = [row for row in after.players if row != known[row.player]]
    return replace(after, players=changed, whole=False)


class Field:
    """A race's rows in order of place. A move makes only the mover's row anew."""

    def __init__(self) -> None:
        self._info: MatchInfo | None = None
        self._made: dict[int, tuple[Seat, Player]] = {}

    def rows(self, race: Race) -> list[Player]:
        if race.info is not self._info:
            self._info, self._made = race.info, {}
        rows = []
        for place, seat in enumerate(ranked(race), 1):
            before, row = self._made.get(seat.number, (None, None))
            if row is None or seat is not before or place != row.place:
                row = views.row(race.info, place, seat)
                self._made[seat.number] = seat, row
            rows.append(row)
        return rows


def rows_for_racers(
    rows: list[Player], racers: Mapping[str, Receiver], whole_up_to: int
) -> Iterator[tuple[Iterable[Receiver], list[Player]]]:
    """Groups of `racers`, each with those of the field's `rows` that it is shown."""
    if len(rows) <= whole_up_to:
        yield racers.values(), rows
        return
    for start in range(0, len(rows), _BAND):
        if band := [racers[x.player] for x in rows[start : start + _BAND] if x.player in racers]:
            yield band, rows[:_LEADERS] + rows[max(_LEADERS, start - 1) : start + _BAND + 1]
