"""Tells a match's racers how it stands, and says how long that may wait for more moves."""

from collections.abc import Iterable, Mapping

from msgspec import UNSET

from engine.race import Race, ranked, waiting
from race_server.broadcast import scoreboard
from race_server.broadcast.push_queue import Parcel
from race_server.broadcast.subscriber import Subscriber
from race_server.matches import views
from race_server.protocol import pushes

WHOLE_FIELD = 16
# In seconds. Each push costs a write to every socket, which is most of what a move costs.
_LONGEST_HOLD = 0.1
_SHORTEST_HOLD = 0.04
_TO_REACH_ONE = 0.00005


def hold_seconds(followers: int) -> float:
    """How long a move waits for others to share its push. Reaching a crowd uses that time up."""
    return max(_SHORTEST_HOLD, _LONGEST_HOLD - followers * _TO_REACH_ONE)


class RacerProgress:
    """The players in `lean` get `counts` for as long as only counts have changed."""

    def __init__(self) -> None:
        self.lean: set[str] = set()
        # What the other fields of the last whole rows followed from.
        self._told: object = None

    def start_over(self) -> None:
        """Somebody's rows have come by another way, so the next push is a whole one."""
        self._told = None

    def parcels(self, race: Race, seated: Mapping[str, Subscriber]) -> Iterable[Parcel]:
        told, self._told = self._told, (race.table, race.live_racers, len(race.next_steps))
        if not self.lean or len(race.seats) > WHOLE_FIELD or told != self._told:
            return _whole(race, seated)
        lean = [each for player, each in seated.items() if player in self.lean]
        others = {player: each for player, each in seated.items() if player not in self.lean}
        return [(lean, [_counts(race)]), *(_whole(race, others) if others else ())]


def _whole(race: Race, seated: Mapping[str, Subscriber]) -> Iterable[Parcel]:
    return scoreboard.parcels(race, views.progress(race, []), WHOLE_FIELD, seated)


def _counts(race: Race) -> pushes.Counts:
    rows = [(seat.who.player, seat.run.board.home, seat.run.moves) for seat in ranked(race)]
    return pushes.Counts(race.table.match, rows, waiting.idle_at(race) or UNSET, views.teams(race))
