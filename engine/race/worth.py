"""What a finished race is worth to each player. Every table of wins or points starts from here."""

from bisect import bisect_right
from typing import NamedTuple

from engine.race.events import Ended
from engine.race.standings import ended, placed
from engine.race.state import Race


class Worth(NamedTuple):
    """One player's result, and what it earns.

    `points` are one for taking part and one for each player beaten, or 0 if the result counts for
    nothing. `interfered` marks a host who removed a rival in play, or stopped the race while still
    in it: they can't win it, or gain rating from it.
    """

    place: int
    ended: Ended
    won: bool
    points: int
    interfered: bool = False


def worth(race: Race) -> dict[str, Worth]:
    """Each player's `Worth` by id, in order of place. The race must have finished.

    Nobody is beaten by being removed, and players whom the host stopped don't beat each other.
    """
    table = race.table
    assert table.finish is not None
    reason, counts = table.finish.reason, is_decided(race)
    rows = [(n, seat.who.player, ended(seat, reason) or "timed_out") for n, seat in placed(race)]
    if table.revision == 1:
        return {
            player: Worth(place, how, counts and place == 1, counts * (len(rows) - place + 1))
            for place, player, how in rows
        }
    beatable = [place for place, _, how in rows if how != "removed"]
    not_stopped = [place for place, _, how in rows if how not in ("removed", "stopped")]
    results = {}
    for place, player, how in rows:
        rivals = not_stopped if how == "stopped" else beatable
        beaten = len(rivals) - bisect_right(rivals, place)
        scores = counts and how != "removed"
        interfered = player in table.removers or (how == "stopped" and player == table.host)
        ahead = beaten > 0 or (how == "finished" and len(beatable) == len(rows))
        won = scores and place == 1 and ahead and not interfered
        results[player] = Worth(place, how, won, scores * (1 + beaten), interfered)
    return results


def is_decided(race: Race) -> bool:
    """Whether a race gives wins, points and ratings.

    It doesn't if it never started, if nobody brought a card home, or if the host stopped it before
    anyone finished. In revision 1 every race that started did.
    """
    table = race.table
    if table.finish is None or not table.started:
        return False
    if table.revision == 1:
        return True
    seats = [seat for seat in race.seats.values() if not seat.removed]
    if table.finish.reason == "host":
        return any(seat.status == "finished" for seat in seats)
    return any(seat.run.board.home > table.deal.board.home for seat in seats)
