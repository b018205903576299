"""How far a position looks from a win: the sum of a cost for every card that is not home."""

from typing import NamedTuple


class Costs(NamedTuple):
    """A card blocks when it lies above one that goes home earlier.

    Its gap is how many ranks earlier the earliest of those goes.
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
    cell_per_height: int
    stock: int
    move: int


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
    cell_per_height=0,
    stock=300,
    move=10,
)

# Fitted for the shortest lines from a beam search, which compares positions of equal depth.
SHORT = Costs(
    tableau=100,
    blocking=10,
    per_gap=9,
    blocking_own_suit=22,
    covering_own_rank=28,
    waste=164,
    waste_blocking=0,
    waste_per_gap=6,
    cell=140,
    cell_per_height=-2,
    stock=261,
    move=0,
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
    cell_per_height=0,
    stock=300,
    move=90,
)
