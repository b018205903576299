"""What a finished race has to teach: pace, pauses, waste, the lead, and where a game was lost."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from engine.game import CARDS_IN_GAME
from engine.race import Race, Refusal, Run, Seat, ranked
from engine.solver.rescue import Rescue, find_rescue, without_detours
from engine.solver.solving import solve

PAUSES_SHOWN = 3
RESCUES_UNASKED = 3


class Pause(NamedTuple):
    """`length` milliseconds with no action, from `at`, after action `n`."""

    at: int
    length: int
    n: int


class LeadChange(NamedTuple):
    at: int
    player: str


class PlayerReview(NamedTuple):
    """`wasted` counts the moves that were undone or that led back to an earlier position."""

    player: str
    name: str
    place: int
    moves: int
    undos: int
    wasted: int
    pace: tuple[tuple[int, int], ...]
    pauses: tuple[Pause, ...]
    rescue: Rescue | None

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "pace": [list(point) for point in self.pace],
            "pauses": [pause._asdict() for pause in self.pauses],
            "rescue": self.rescue.to_json() if self.rescue else None,
        }


class Review(NamedTuple):
    """Players come in order of place. Times are milliseconds since the start."""

    par: int | None
    lead_changes: tuple[LeadChange, ...]
    players: tuple[PlayerReview, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "par": self.par,
            "lead_changes": [change._asdict() for change in self.lead_changes],
            "players": [player.to_json() for player in self.players],
        }


def review(race: Race, *, player: str | None = None) -> Review:
    """Search for a rescue for `player`, or else for the first few who gave up or stalled."""
    table = race.table
    if table.phase != "finished":
        # A rescue line would tell of undrawn cards.
        raise Refusal("wrong_phase", "a race can be reviewed once it has finished")
    if player is not None and race.seat_of(player) is None:
        raise Refusal("not_found", "that player was not in this race")
    seats, goal = ranked(race), table.settings.goal
    rescues = {seat.number: find_rescue(seat.run, goal) for seat in _to_rescue(seats, player)}
    players = tuple(
        _review_seat(seat, place, rescues.get(seat.number)) for place, seat in enumerate(seats, 1)
    )
    par = table.par
    if par is None and goal == CARDS_IN_GAME:
        par = len(solve(table.deal).moves) or None
    return Review(par, _lead_changes(players, goal), players)


def _to_rescue(seats: Sequence[Seat], player: str | None) -> list[Seat]:
    unfinished = [seat for seat in seats if seat.status != "finished"]
    if player is not None:
        return [seat for seat in unfinished if seat.who.player == player]
    # An empty stock stands in for "stuck", which would take a search for every player to prove.
    stopped = [seat for seat in unfinished if seat.status == "resigned" or not seat.run.board.stock]
    return sorted(stopped, key=lambda seat: seat.who.kind != "person")[:RESCUES_UNASKED]


def _review_seat(seat: Seat, place: int, rescue: Rescue | None) -> PlayerReview:
    run = seat.run
    return PlayerReview(
        player=seat.who.player,
        name=seat.who.name,
        place=place,
        moves=run.moves,
        undos=sum(not action.moves for action in run.actions),
        wasted=_wasted(run),
        pace=tuple(run.pace()),
        pauses=_longest_pauses(run),
        rescue=rescue,
    )


def _wasted(run: Run) -> int:
    boards = accumulate(chain(*run.gestures), run.deal.play, initial=run.deal.board)
    needed = len(without_detours(boards, key=lambda board: board)) - 1
    return run.moves - needed


def _longest_pauses(run: Run) -> tuple[Pause, ...]:
    times = pairwise((0, *(action.at for action in run.actions)))
    pauses = (Pause(at, end - at, n) for n, (at, end) in enumerate(times) if end > at)
    return tuple(nlargest(PAUSES_SHOWN, pauses, key=attrgetter("length")))


def _lead_changes(players: Sequence[PlayerReview], goal: int) -> tuple[LeadChange, ...]:
    """As in the standings, the lead goes by cards home, and then to who got there first."""
    points = sorted(
        (at, index, step, min(home, goal))
        for index, player in enumerate(players)
        for step, (at, home) in enumerate(player.pace)
    )
    first_there: dict[tuple[int, int], int] = {}
    scores = [(0, 0)] * len(players)
    leader: int | None = None
    changes: list[LeadChange] = []
    for order, (at, index, step, home) in enumerate(points):
        scores[index] = home, -first_there.setdefault((index, home), order)
        if step == 0:
            continue
        rivals = range(len(players)) if leader in (None, index) else (leader or 0, index)
        best = max(rivals, key=scores.__getitem__)
        if best != leader:
            leader = best
            changes.append(LeadChange(at, players[best].player))
    return tuple(changes)
