"""One moment of a match as spectators get it. Each part is made once, however many want it."""

import heapq
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from engine.race import Race, Seat, placed
from race_server.matches import views
from race_server.protocol import pushes
from race_server.protocol.state import Board, Player

BOARDS_FOLLOWED = 32
_LEADERS = 24
_ACTIONS_A_PUSH = 64
# The history of a longer game keeps only its new highs and its latest count.
_WHOLE_HISTORY = 1000


class Choice(NamedTuple):
    """Whose boards to send: those of `follow`, or else a page that starts at `offset`."""

    follow: tuple[str, ...] | None
    offset: int


class FirstSight(NamedTuple):
    """What a spectator gets on arriving, and what the `moved` pushes follow on from."""

    opening: Board | None
    boards: dict[str, Board]
    followed: list[Player]
    history: dict[str, list[tuple[int, int]]]


class Scene:
    """`race` is the state to show, which under a delay is an earlier one than the match's."""

    def __init__(self, race: Race) -> None:
        self.race = race
        self._rows: dict[int, Player] = {}
        self._boards: dict[int, tuple[Board, list[tuple[int, int]]]] = {}

    def seats(self, choice: Choice) -> list[Seat]:
        if choice.follow is None:
            return self._by_joining[choice.offset : choice.offset + BOARDS_FOLLOWED]
        seats, numbers = self.race.seats, self.race.info.seat_numbers
        return [seats[numbers[player]] for player in choice.follow if player in numbers]

    def rows(self, followed: list[Seat], whole_up_to: int) -> list[Player]:
        """Rows in order of place: all of them, or in a larger field the leaders and `followed`."""
        ranks = self._ranks
        if len(ranks) <= whole_up_to:
            return self._field
        behind = sorted(rank for seat in followed if (rank := ranks[seat.number]) >= _LEADERS)
        return [self._row(rank) for rank in (*range(_LEADERS), *behind)]

    def row_of(self, player: str) -> Player:
        return self._row(self._ranks[self.race.info.seat_numbers[player]])

    def with_own_result(self, rows: list[Player], own: Player) -> list[Player]:
        """`rows` with a racer's true row at its true place, and the others making room for it."""
        former, result = self.row_of(own.player).place, [own]
        for row in rows:
            if row.player != own.player:
                place = row.place - (row.place > former)
                result.append(replace(row, place=place + (place >= own.place)))
        return sorted(result, key=lambda row: row.place)

    def first_sight(self, choice: Choice) -> FirstSight:
        seats = self.seats(choice)
        boards, history = {}, {}
        for seat in seats if self.race.info.started else ():
            if seat.number not in self._boards:
                self._boards[seat.number] = Board.of(seat.run.board), _history(seat)
            boards[seat.who.player], history[seat.who.player] = self._boards[seat.number]
        followed = [self.row_of(seat.who.player) for seat in seats]
        return FirstSight(views.opening(self.race), boards, followed, history)

    @cached_property
    def order(self) -> list[tuple[int, Seat]]:
        return placed(self.race)

    @cached_property
    def _by_joining(self) -> list[Seat]:
        return list(self.race.seats.values())

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {seat.number: rank for rank, (_, seat) in enumerate(self.order)}

    @cached_property
    def _field(self) -> list[Player]:
        return views.rows(self.race.info, self.order)

    def _row(self, rank: int) -> Player:
        if rank not in self._rows:
            (self._rows[rank],) = views.rows(self.race.info, [self.order[rank]])
        return self._rows[rank]


class NewActions:
    """What the players did between two states of a match."""

    def __init__(self, before: Race, after: Race) -> None:
        self._race = after
        self._action = cache(lambda number, n: views.action(after, after.seats[number], n))
        self._new: dict[int, range] = {}
        for number, seat in after.seats.items():
            sent = before.seats[number].run.n if number in before.seats else 0
            if sent < seat.run.n:
                self._new[number] = range(sent + 1, seat.run.n + 1)

    def pushes(self, followed: list[Seat]) -> Iterator[pushes.Moved]:
        """These seats' actions in order of time. Each push is short, and made when asked for."""
        movers = [self._timed(seat) for seat in followed if seat.number in self._new]
        merged = heapq.merge(*movers)
        while some := [self._action(number, n) for _, number, n in islice(merged, _ACTIONS_A_PUSH)]:
            yield pushes.Moved(self._race.info.match, some)

    def _timed(self, seat: Seat) -> Iterator[tuple[int, int, int]]:
        return ((seat.run.actions[n - 1].at, seat.number, n) for n in self._new[seat.number])


def _history(seat: Seat) -> list[tuple[int, int]]:
    run = seat.run
    if run.n <= _WHOLE_HISTORY:
        return run.pace()
    highs = [(x[0], home) for home, x in enumerate(seat.firsts) if home >= run.deal.board.home]
    return [*highs, (run.actions.last.at, run.board.home)]
