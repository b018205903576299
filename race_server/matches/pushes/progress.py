"""Tells a match's racers how it stands, and says how long that may wait for more moves."""

from collections.abc import Iterable, Mapping
from time import monotonic

from msgspec import UNSET

from engine.race import Race, Seat, ranked, waiting
from race_server.matches import views
from race_server.matches.pushes import scoreboard
from race_server.protocol import pushes
from race_server.transport.push_queue import Parcel
from race_server.transport.subscriber import Subscriber

WHOLE_FIELD = 16
# In seconds. Each push costs a write to every socket, which is most of what a move costs.
_LONGEST_HOLD = 0.12
_LARGE_FIELD_HOLD = 0.045
_SHORTEST_HOLD = 0.02
_TO_REACH_ONE = 0.00005
# Reaching this many uses a whole hold up. Their pushes are only kept apart, or making them would
# take the time that writing them needs.
_CROWD, _CROWD_GAP = 2_000, 0.06
# How long a racer's place may lag in a large field, while none of the rows that they see has moved.
_LONGEST_LAG = 0.2


def hold_seconds(race: Race, followers: int, waited: float, last_push_at: float) -> float:
    """How much longer a move waits for others to share its push.

    Reaching a crowd uses that time up, and so does what it has `waited` for its commit.
    """
    if followers >= _CROWD:
        return max(0, last_push_at + _CROWD_GAP - monotonic())
    is_large = len(race.seats) > WHOLE_FIELD
    hold = _LARGE_FIELD_HOLD if is_large else _LONGEST_HOLD - followers * _TO_REACH_ONE
    return max(_SHORTEST_HOLD, hold - waited)


class RacerProgress:
    """The players in `lean` get `counts` for as long as only counts have changed.

    In a large field a move goes first to those who see its row, and to the rest a little later.
    """

    def __init__(self) -> None:
        self.lean: set[str] = set()
        # What the other fields of the last whole rows followed from.
        self._told: object = None
        self._seats_told: Mapping[int, Seat] = {}
        self._all_told_at = 0.0
        self._lagging = False

    @property
    def overdue(self) -> bool:
        """Whether those who were left out must be told, though nothing more has happened."""
        return self._lagging and monotonic() >= self._all_told_at + _LONGEST_LAG

    def start_over(self) -> None:
        """Somebody's rows have come by another way, so the next push is a whole one."""
        self._told = None

    def parcels(self, race: Race, seated: Mapping[str, Subscriber]) -> Iterable[Parcel]:
        told, self._told = self._told, (race.table, race.live_racers, len(race.next_steps))
        if len(race.seats) > WHOLE_FIELD:
            return self._by_band(race, seated, only_counts=told == self._told)
        if not self.lean or told != self._told:
            return _whole(race, seated)
        lean = [each for player, each in seated.items() if player in self.lean]
        others = {player: each for player, each in seated.items() if player not in self.lean}
        return [(lean, [_counts(race)]), *(_whole(race, others) if others else ())]

    def _by_band(
        self, race: Race, seated: Mapping[str, Subscriber], only_counts: bool
    ) -> Iterable[Parcel]:
        order, before, now = ranked(race), self._seats_told, monotonic()
        moved = [at for at, seat in enumerate(order) if seat is not before.get(seat.number)]
        bands = dict.fromkeys(scoreboard.bands_showing(moved))
        is_seen_by_all = not only_counts or any(at < scoreboard.LEADERS for at in moved)
        self._seats_told = race.seats
        self._lagging = not is_seen_by_all and now < self._all_told_at + _LONGEST_LAG
        if not self._lagging:
            self._all_told_at = now
            bands |= dict.fromkeys(scoreboard.all_bands(order))
        return scoreboard.band_parcels(race, order, views.progress(race, []), seated, bands)


def _whole(race: Race, seated: Mapping[str, Subscriber]) -> Iterable[Parcel]:
    return scoreboard.parcels(race, views.progress(race, []), WHOLE_FIELD, seated)


def _counts(race: Race) -> pushes.Counts:
    rows = [(seat.who.player, seat.run.board.home, seat.run.moves) for seat in ranked(race)]
    return pushes.Counts(race.table.match, rows, waiting.idle_at(race) or UNSET, views.teams(race))
