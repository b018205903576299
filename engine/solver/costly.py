"""Finds the places in a game that cost the most moves or time.

A shorter way never crosses a draw, so it needs no card that the player had not yet seen.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any, Literal, NamedTuple

from engine.game import DRAW, Board, Deal, Move
from engine.game.moves import PLACES
from engine.race.record.timelines import Frame
from engine.sentences import Sentence, say
from engine.solver import remarks
from engine.solver.costs import SHORT
from engine.solver.hints import hint_line
from engine.solver.solving import solve
from engine.solver.space import Position, Stack, after, as_move, options, position_of, shape

PLACES_SHOWN = 3
# A pause counts from this many milliseconds, and this many times the player's usual gap.
_SHORTEST_PAUSE, _USUAL_GAPS = 3000, 3
_ACTIONS_A_STRETCH = 12
_STRETCHES_SEARCHED = 100
_NODES_A_STRETCH = 300


class CostlyPlace(NamedTuple):
    """What a game lost from action `n` to action `until`: `moves`, and `time` in milliseconds.

    A `detour` came back to where it began. A `long_way` has a `better` line that gets as far, and
    its time is an estimate at the player's own pace. A `pause` has the hint as `better`.
    """

    kind: Literal["detour", "long_way", "pause"]
    n: int
    at: int
    until: int
    moves: int
    time: int
    better: tuple[Move, ...] = ()
    says: tuple[Sentence, ...] = ()

    def to_json(self) -> dict[str, Any]:
        better = list(map(str, self.better))
        return self._asdict() | {"better": better, "says": remarks.as_json(self.says)}


def costly_places(
    frames: Sequence[Frame], goal: int, can_be_won: Callable[[Board], bool]
) -> tuple[CostlyPlace, ...]:
    """The few costliest places that start from a position that can be won, costliest first."""
    usual = _usual_gap(frames)
    found = [*_detours(frames), *_long_ways(frames, goal, usual), *_pauses(frames, usual)]
    places = []
    for place in _costliest(found, lambda place: can_be_won(frames[place.n].board)):
        board = frames[place.n].board
        line = hint_line(board) if place.kind == "pause" else place.better
        advice = (remarks.better(board, line[0]),) if line else ()
        places.append(place._replace(better=line, says=(_about(place), *advice)))
    return tuple(places)


def pauses_and_detours(frames: Sequence[Frame]) -> tuple[CostlyPlace, ...]:
    """The costliest of the places that the clock and the player's own moves show."""
    found = [*_detours(frames), *_pauses(frames, _usual_gap(frames))]
    return tuple(x._replace(says=(_about(x),)) for x in _costliest(found, lambda place: True))


def _costliest(
    found: Iterable[CostlyPlace], is_wanted: Callable[[CostlyPlace], bool]
) -> list[CostlyPlace]:
    chosen: list[CostlyPlace] = []
    for place in sorted(found, key=lambda place: (-place.time, -place.moves)):
        is_apart = all(place.until <= other.n or other.until <= place.n for other in chosen)
        if len(chosen) < PLACES_SHOWN and is_apart and is_wanted(place):
            chosen.append(place)
    return chosen


def _about(place: CostlyPlace) -> Sentence:
    seconds = round(place.time / 1000)
    if place.kind == "pause":
        return say("review_pause", "A pause of {seconds} s.", seconds=seconds)
    if place.kind == "long_way":
        return say(
            "review_long_way",
            "{moves} moves, where {needed} would do.",
            moves=len(place.better) + place.moves,
            needed=len(place.better),
        )
    if place.moves == 1:
        return say("review_taken_back", "A move was taken back: {seconds} s.", seconds=seconds)
    return say(
        "review_detour",
        "{moves} moves and {seconds} s ended in the same position.",
        moves=place.moves,
        seconds=seconds,
    )


def _usual_gap(frames: Sequence[Frame]) -> int:
    return median_low([b.at - a.at for a, b in pairwise(frames[1:]) if not b.auto] or [0])


def _duration(frames: Sequence[Frame]) -> int:
    """The first look at the deal is time well spent, so it is part of no cost."""
    return frames[-1].at - frames[0 if frames[0].n else 1].at


def _pauses(frames: Sequence[Frame], usual: int) -> Iterator[CostlyPlace]:
    for before, then in pairwise(frames[1:]):
        if (gap := then.at - before.at) >= max(_SHORTEST_PAUSE, _USUAL_GAPS * usual):
            yield CostlyPlace("pause", before.n, before.at, then.n, 0, gap)


def _detours(frames: Sequence[Frame]) -> Iterator[CostlyPlace]:
    last_visit = {frame.board: frame for frame in frames}
    n = 0
    while n < len(frames):
        start, back = frames[n], last_visit[frames[n].board]
        if moves := _count_moves(stretch := frames[n : back.n + 1]):
            yield CostlyPlace("detour", n, start.at, back.n, moves, _duration(stretch))
        n = back.n + 1


def _long_ways(frames: Sequence[Frame], goal: int, usual: int) -> Iterator[CostlyPlace]:
    def place(stretch: Sequence[Frame], line: tuple[Move, ...]) -> Iterator[CostlyPlace]:
        saved, first = _count_moves(stretch) - len(line), stretch[0]
        if line and saved > 0:
            time = min(saved * usual, _duration(stretch))
            yield CostlyPlace("long_way", first.n, first.at, stretch[-1].n, saved, time, line)

    for stretch in list(_stretches(frames))[:_STRETCHES_SEARCHED]:
        yield from place(stretch, _shortcut(stretch))
    last = frames[-1].board
    if last.home >= goal and not last.stock:
        # With the stock gone, any line to the goal will do.
        ending = frames[max(frame.n for frame in frames if frame.board.stock) + 1 :]
        board = ending[0].board
        yield from place(ending, solve(Deal("", board, ()), goal=goal).moves)


def _stretches(frames: Sequence[Frame]) -> Iterator[Sequence[Frame]]:
    """Runs of actions with no draw and no undo, each after the frame that it starts from."""
    for plain, group in groupby(frames[1:], lambda x: bool(x.moves) and DRAW not in x.moves):
        numbers = [frame.n for frame in group]
        for first in numbers[::_ACTIONS_A_STRETCH] if plain else ():
            yield frames[first - 1 : min(first + _ACTIONS_A_STRETCH - 1, numbers[-1]) + 1]


def _count_moves(stretch: Sequence[Frame]) -> int:
    return sum(len(frame.moves) for frame in stretch[1:])


def _shortcut(stretch: Sequence[Frame]) -> tuple[Move, ...]:
    """A shorter line to the stretch's last position, by A*, or no moves if none is found."""
    start, end = _both_ends(stretch[0].board, stretch[1:])
    wanted, target, played = set(_layers(end)), shape(end), _count_moves(stretch)
    # Each card that does not yet lie as it does at the end needs a move.
    misplaced = sum(stack not in wanted for stack in _layers(start))
    waiting: list[tuple[int, int, tuple[Move, ...], Position]] = [(misplaced, misplaced, (), start)]
    seen: set[Position] = set()
    while waiting and len(seen) < _NODES_A_STRETCH:
        _, misplaced, line, position = heappop(waiting)
        if (key := shape(position)) == target:
            return line
        if key in seen:
            continue
        seen.add(key)
        for _, source, to in options(position):
            landed = position[to].add(position[source].card)
            left = misplaced - (position[source] not in wanted) + (landed not in wanted)
            if (total := len(line) + 1 + left) < played:
                longer = (*line, as_move(source, to))
                heappush(waiting, (total, left, longer, after(position, source, to)))
    return ()


def _both_ends(board: Board, later: Sequence[Frame]) -> tuple[Position, Position]:
    """Stacks are compared by identity, so the end has to be played out from the start."""
    start = end = position_of(board, SHORT)
    for frame in later:
        for source, target in frame.moves:
            end = after(end, PLACES.index(source), PLACES.index(target))
    return start, end


def _layers(position: Position) -> Iterator[Stack]:
    """For each card, the stack that it tops."""
    for top in position:
        stack = top
        while stack.size:
            yield stack
            stack = stack.below
