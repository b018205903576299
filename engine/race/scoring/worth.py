"""What a finished race is worth to each player. Every table of wins or points starts from here."""

from bisect import bisect_right
from typing import NamedTuple

from engine.race.events import Ended
from engine.race.scoring.standings import ended, placed, uncounted
from engine.race.state import Race


class TeamWorth(NamedTuple):
    """What a race earns a team. `points` are one for taking part and one for each team beaten."""

    team: int
    place: int
    won: bool
    points: int


class Worth(NamedTuple):
    """One player's result, and what it earns.

    `points` are one for taking part and one for each player beaten, or 0 if the result counts for
    nothing. `team` is their team's result, in which an `uncounted` player has no share.

    Only revision 2 sets `interfered`, for a host who removed a rival in play or was still racing
    when the race was stopped. Such a host could not win it, or gain rating from it.
    """

    place: int
    ended: Ended
    won: bool
    points: int
    interfered: bool = False
    team: TeamWorth | None = None
    uncounted: bool = False


def worth(race: Race) -> dict[str, Worth]:
    """Each player's `Worth` by id, in order of place. The race must have finished.

    A removed player counts as beaten by nobody.
    """
    info = race.info
    assert info.finish is not None
    reason, counts = info.finish.reason, is_decided(race)
    rows = [(n, seat.who.player, ended(seat, reason) or "timed_out") for n, seat in placed(race)]
    if info.revision == 1:
        return {
            player: Worth(place, how, counts and place == 1, counts * (len(rows) - place + 1))
            for place, player, how in rows
        }
    beatable = [place for place, _, how in rows if how != "removed"]
    not_stopped = [place for place, _, how in rows if how not in ("removed", "stopped")]
    teams, left_out, results = team_worth(race), uncounted(race), {}
    for place, player, how in rows:
        rivals = not_stopped if how == "stopped" and _is_called_off(race) else beatable
        beaten = len(rivals) - bisect_right(rivals, place)
        scores = counts and how != "removed"
        interfered = _interfered(race, player, how)
        if info.revision == 2:
            ahead = beaten > 0 or (how == "finished" and len(beatable) == len(rows))
        else:
            ahead = how == "finished" or len(rows) > 1
        won = scores and place == 1 and ahead and not interfered
        team = teams.get(info.teams.get(player, 0))
        points = scores * (1 + beaten)
        results[player] = Worth(place, how, won, points, interfered, team, player in left_out)
    return results


def team_worth(race: Race) -> dict[int, TeamWorth]:
    """Each team's result by number: none before the finish, or in a race without teams.

    To win, a team must beat another, and in revision 2 have no host who interfered.
    """
    info = race.info
    if info.finish is None or not info.finish.teams:
        return {}
    counts, results = is_decided(race), {}
    barred = {x.team for x in info.finish.standings if _interfered(race, x.player, x.ended)}
    for row in info.finish.teams:
        beaten = sum(other.place > row.place for other in info.finish.teams)
        won = counts and row.place == 1 and beaten > 0 and row.team not in barred
        results[row.team] = TeamWorth(row.team, row.place, won, counts * (1 + beaten))
    return results


def _interfered(race: Race, player: str, how: Ended | None) -> bool:
    info = race.info
    stopped_as_host = how == "stopped" and player == info.host
    return info.revision == 2 and (player in info.hosts_who_kicked or stopped_as_host)


def _is_called_off(race: Race) -> bool:
    """Whether it was stopped in a way that settles nothing among those still racing.

    That is a stop by the server, and in revision 2 any stop.
    """
    finish = race.info.finish
    return finish is not None and finish.reason == "host" and finish.by is None


def is_decided(race: Race) -> bool:
    """Whether a race gives wins, points and ratings.

    It doesn't if it never started, if nobody brought a card home, or if it was called off before
    anyone finished. In revision 1 every race that started did.
    """
    info = race.info
    if info.finish is None or not info.started:
        return False
    if info.revision == 1:
        return True
    seats = [seat for seat in race.seats.values() if not seat.removed]
    if _is_called_off(race):
        return any(seat.status == "finished" for seat in seats)
    return any(seat.run.board.home > info.deal.board.home for seat in seats)
