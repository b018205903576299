"""How far a position looks from a win: the sum of a cost for every card that is not home."""

from typing import NamedTuple


class Costs(NamedTuple):
    """A card blocks when it lies above one that goes home earlier.

    Its gap is how many ranks earlier the earliest of those goes. It is in sequence when it lies on
    the rank above its own.
    """

    tableau: int
    blocking: int
    per_gap: int
    blocking_own_suit: int
    covering_own_rank: int
    waste: int
    waste_blocking: int
    waste_per_gap: int
    cell: int
    stock: int
    move: int
    blocking_in_sequence: int = 0
    tableau_per_height: int = 0
    waste_per_height: int = 0
    cell_per_height: int = 0


# Digs out blocked cards whatever it takes: the surest and quickest way to some win.
EAGER = Costs(
    tableau=100,
    blocking=170,
    per_gap=0,
    blocking_own_suit=0,
    covering_own_rank=0,
    waste=100,
    waste_blocking=200,
    waste_per_gap=0,
    cell=200,
    stock=300,
    move=10,
)

# Fitted for the shortest lines from the beam search. It compares positions after the same number
# of moves, not counting those home, so only the differences between these costs have a meaning.
SHORT = Costs(
    tableau=24,
    blocking=10,
    per_gap=10,
    blocking_own_suit=27,
    covering_own_rank=13,
    waste=120,
    waste_blocking=0,
    waste_per_gap=12,
    cell=-41,
    stock=226,
    move=0,
    blocking_in_sequence=24,
    tableau_per_height=-4,
    waste_per_height=-8,
    cell_per_height=7,
)

# Fitted for the shortest games without sight of the stock.
BLIND = Costs(
    tableau=100,
    blocking=48,
    per_gap=3,
    blocking_own_suit=16,
    covering_own_rank=30,
    waste=146,
    waste_blocking=23,
    waste_per_gap=2,
    cell=125,
    stock=300,
    move=90,
)
