"""The game in a form that is quick to search. The board's own rules check every line found.

A card is a number, four times its height plus its suit. A position is a tuple of stacks in the
order of `PLACES`. Equal stacks are one object, so each is priced once and compared by identity.
"""

from collections.abc import Iterable, Sequence

from engine.game import Board, Card, Move
from engine.game.cards import SUITS, height
from engine.game.moves import FOUNDATION_SUIT, PILES, PLACES, STOCK, WASTE
from engine.solver.costs import Costs

_NO_CARD = -4
_TABLEAU = range(16)
_CELLS = range(16, 20)
FOUNDATIONS = range(20, 28)
_WASTE, _STOCK = PLACES.index(WASTE), PLACES.index(STOCK)
IN_PLAY = (*_TABLEAU, *_CELLS, _WASTE)


class Stack:
    """The cards at one place. `kind` is the first letter of the place."""

    __slots__ = ("_above", "below", "card", "cost", "costs", "kind", "lowest", "size", "takes")

    def __init__(self, kind: str, costs: Costs, takes: int = _NO_CARD) -> None:
        self.kind, self.costs = kind, costs
        # On a foundation the card that comes next; in the tableau the height that does.
        self.takes = takes
        self.card, self.below, self.size, self.lowest = _NO_CARD, self, 0, 13
        # What the top card adds to the cost of a position.
        self.cost = 0
        self._above: dict[int, Stack] = {}

    def add(self, card: int) -> "Stack":
        stack = self._above.get(card)
        if stack is None:
            takes = card + 4 if self.kind == "f" else (card // 4 - 1) % 13
            stack = self._above[card] = Stack(self.kind, self.costs, takes)
            stack.card, stack.below, stack.size = card, self, self.size + 1
            stack.lowest = min(self.lowest, card // 4)
            stack.cost = self._price(card)
        return stack

    def _price(self, card: int) -> int:
        costs, rank = self.costs, card // 4
        gap = rank - self.lowest
        if self.kind == "t":
            price = costs.tableau + rank * costs.tableau_per_height
            if gap < 0:
                return price
            price += (rank == self.takes) * costs.blocking_in_sequence
            if gap == 0:
                return price + costs.covering_own_rank
            own_suit = self._holds_earlier_of_suit(card) * costs.blocking_own_suit
            return price + costs.blocking + gap * costs.per_gap + own_suit
        if self.kind == "w":
            price = costs.waste + rank * costs.waste_per_height
            return price + (gap > 0) * (costs.waste_blocking + gap * costs.waste_per_gap)
        if self.kind == "c":
            return costs.cell + rank * costs.cell_per_height
        return costs.stock if self.kind == "s" else 0

    def _holds_earlier_of_suit(self, card: int) -> bool:
        stack = self
        while stack.size and not (stack.card < card and stack.card % 4 == card % 4):
            stack = stack.below
        return stack.size > 0


Position = tuple[Stack, ...]
# A change in cost, and the indexes of the two places.
Option = tuple[int, int, int]


def position_of(board: Board, costs: Costs, undrawn: Sequence[Card] = ()) -> Position:
    """`board`, with `undrawn` as its stock in drawing order. Without them nothing can be drawn."""
    empty = {kind: Stack(kind, costs, takes=12) for kind in "tcws"}
    empty |= {suit: Stack("f", costs, takes=number) for number, suit in enumerate(SUITS)}

    def stack_of(place: str, cards: Iterable[Card]) -> Stack:
        stack = empty[FOUNDATION_SUIT.get(place, place[0])]
        for card in cards:
            stack = stack.add(4 * height(card[0], board.base) + SUITS.index(card[1]))
        return stack

    return (*map(stack_of, PILES, board.piles), stack_of(STOCK, reversed(undrawn)))


def options(position: Position, take_backs: bool = False) -> list[Option]:
    """Every legal move, except those that lead to the same `shape` or repeat another's."""
    homes = {position[place].takes: place for place in reversed(FOUNDATIONS)}
    landings: list[list[int]] = [[] for _ in range(13)]
    for place in _TABLEAU:
        stack = position[place]
        landings[stack.takes].append(place)
    cell = next((place for place in _CELLS if not position[place].size), None)
    found = []
    for source in (*IN_PLAY, *FOUNDATIONS) if take_backs else IN_PLAY:
        stack = position[source]
        card, gain = stack.card, stack.cost
        if card < 0:
            continue
        if card in homes and stack.kind != "f":
            found.append((-gain, source, homes[card]))
        tried = stack.below
        for target in landings[card // 4]:
            if (landing := position[target]) is not tried:
                found.append((landing.add(card).cost - gain, source, target))
                tried = landing
        if cell is not None and stack.kind != "c":
            found.append((position[cell].add(card).cost - gain, source, cell))
    if (stock := position[_STOCK]).size:
        found.append((position[_WASTE].add(stock.card).cost - stock.cost, _STOCK, _WASTE))
    return found


def after(position: Position, source: int, target: int) -> Position:
    stacks = list(position)
    stacks[target] = position[target].add(position[source].card)
    stacks[source] = position[source].below
    return tuple(stacks)


def shape(position: Position) -> Position:
    """A key that is equal for positions that differ only in the order of their piles or cells."""
    return tuple(sorted(position, key=id))


def total_cost(position: Position) -> int:
    """Zero when every card is home."""
    total = 0
    for stack in position:
        while stack.size:
            total, stack = total + stack.cost, stack.below
    return total


def cards_home(position: Position) -> int:
    return sum(position[place].size for place in FOUNDATIONS)


def as_move(source: int, target: int) -> Move:
    return Move(PLACES[source], PLACES[target])
