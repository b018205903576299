"""The key of each place. Letters run in order, so they are easy to find on any keyboard."""

from engine.game.moves import CELLS, FOUNDATIONS, STOCK, TABLEAU, WASTE

KEY_OF = {
    **dict(zip(TABLEAU, "abcdefghijklmnop", strict=True)),
    STOCK: "s",
    WASTE: "v",
    **dict(zip(CELLS, "wxyz", strict=True)),
    **dict(zip(FOUNDATIONS, "12345678", strict=True)),
}
