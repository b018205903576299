"""How far a position looks from a win: the sum of a cost for every card that is not home."""

from typing import NamedTuple


class Costs(NamedTuple):
    """A card "blocks" when it lies above one that goes home earlier."""

    tableau: int = 20
    blocking: int = 40
    blocking_in_sequence: int = 30
    waste: int = 20
    waste_blocking: int = 40
    cell: int = 40
    stock: int = 60
    move: int = 2


QUICK = Costs()
SHORT = Costs()
