"""The board as a player sees it, and the rules for changing it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.game.cards import (
    CARDS_IN_GAME,
    DECK,
    FACE_DOWN,
    RANK_ABOVE,
    RANK_BELOW,
    SUIT_NAMES,
    Card,
    a_rank,
    card_name,
)
from engine.game.errors import IllegalMove, NotationError
from engine.game.moves import (
    CELLS,
    DRAW,
    FOUNDATION_SUIT,
    FOUNDATIONS,
    PILES,
    STOCK,
    TABLEAU,
    WASTE,
    Move,
)

Pile = tuple[Card, ...]

STOCK_SIZE = 39
_INDEX = {place: index for index, place in enumerate(PILES)}


class Board(NamedTuple):
    """An immutable position. The stock is only a count, so a board holds no secret.

    Piles run bottom to top, in the order of `PILES`; `home` counts the cards on foundations.
    """

    base: str
    piles: tuple[Pile, ...]
    stock: int
    home: int

    @property
    def top_rank(self) -> str:
        """The rank just under the base: the last to go home, the only one for an empty pile."""
        return RANK_BELOW[self.base]

    @property
    def won(self) -> bool:
        return self.home == CARDS_IN_GAME

    def pile(self, place: str) -> Pile:
        """The face-up cards at a place."""
        return () if place == STOCK else self.piles[_INDEX[place]]

    def top(self, place: str) -> Card | None:
        pile = self.pile(place)
        return pile[-1] if pile else None

    def accepts(self, place: str, card: Card) -> bool:
        """Whether `card` may be put on `place`."""
        kind, pile = place[0], () if place == STOCK else self.piles[_INDEX[place]]
        if kind == "t":
            return card[0] == RANK_BELOW[pile[-1][0] if pile else self.base]
        if kind == "f":
            wanted = RANK_ABOVE[pile[-1][0]] if pile else self.base
            return card[0] == wanted and card[1] == FOUNDATION_SUIT[place] and len(pile) < 13
        return kind == "c" and not pile

    def targets(self, source: str) -> list[str]:
        """Every place to which the card at `source` may go."""
        if source == STOCK:
            return [WASTE] if self.stock else []
        card = self.top(source)
        if card is None or card == FACE_DOWN:
            return []
        return [place for place in PILES if place != source and self.accepts(place, card)]

    def legal_moves(self) -> list[Move]:
        return [Move(source, to) for source in (*PILES, STOCK) for to in self.targets(source)]

    def refusal(self, move: Move) -> str | None:
        """Why the rules refuse this move, or None if it is legal."""
        source, target = move
        if source == STOCK:
            if target != WASTE:
                return "a card from the stock goes to the waste first"
            return None if self.stock else "the stock is empty, and there is no redeal"
        pile = self.piles[_INDEX[source]]
        if not pile:
            return "there is no card there to move"
        if pile[-1] == FACE_DOWN:
            return "that card has not been turned yet"
        if source == target:
            return "the card is already there"
        return None if self.accepts(target, pile[-1]) else self._why_not(target, pile[-1])

    def _why_not(self, target: str, card: Card) -> str:
        top = self.top(target)
        if target in TABLEAU:
            if top is None:
                return f"only {a_rank(self.top_rank)} can fill an empty pile"
            return f"only {a_rank(RANK_BELOW[top[0]])} can go on {a_rank(top[0])}"
        if target in FOUNDATIONS:
            suit = FOUNDATION_SUIT[target]
            if card[1] != suit:
                return f"that foundation is for {SUIT_NAMES[suit]}"
            if top is None:
                return f"only {a_rank(self.base)} can start a foundation"
            if top[0] == self.top_rank:
                return "that foundation is complete"
            return f"that foundation needs the {card_name(Card(RANK_ABOVE[top[0]] + suit))} next"
        if target in CELLS:
            return "a cell holds only one card"
        if target == WASTE:
            return "only a draw puts a card on the waste"
        return "cards never go back to the stock"

    def play(self, move: Move, drawn: Card = FACE_DOWN) -> "Board":
        """The board after a move; raises `IllegalMove`. `drawn` is the card that a draw turns."""
        if reason := self.refusal(move):
            raise IllegalMove(reason)
        source, target = move
        if source == STOCK:
            return self._with_waste((*self.piles[-1], drawn), self.stock - 1)
        return self._shift(source, target)

    def take_back(self, move: Move) -> "Board":
        """The board before `move`, which must be the last move played."""
        if move == DRAW:
            return self._with_waste(self.piles[-1][:-1], self.stock + 1)
        return self._shift(move.target, move.source)

    def _with_waste(self, waste: Pile, stock: int) -> "Board":
        return Board(self.base, (*self.piles[:-1], waste), stock, self.home)

    def _shift(self, source: str, target: str) -> "Board":
        base, before, stock, home = self
        piles, origin = list(before), _INDEX[source]
        taken = piles[origin]
        piles[origin] = taken[:-1]
        piles[_INDEX[target]] += taken[-1:]
        home += (target[0] == "f") - (source[0] == "f")
        # Every move makes a board, and this way takes half the time of calling `Board`.
        return tuple.__new__(Board, (base, tuple(piles), stock, home))

    def to_json(self) -> dict[str, Any]:
        return {
            "base": self.base,
            "tableau": [list(self.pile(place)) for place in TABLEAU],
            "cells": [self.top(place) for place in CELLS],
            "foundations": [list(self.pile(place)) for place in FOUNDATIONS],
            "waste": list(self.pile(WASTE)),
            "stock": self.stock,
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Board":
        """Read `to_json`'s form; raises `NotationError` unless two decks could lie like that."""
        try:
            cells = [[] if card is None else [card] for card in data["cells"]]
            groups = data["tableau"], cells, data["foundations"], [data["waste"]]
            piles = tuple(tuple(pile) for group in groups for pile in group)
            board = Board(data["base"], piles, data["stock"], sum(map(len, groups[2])))
            sound = [len(group) for group in groups] == [16, 4, 8, 1] and board._is_possible()
        except (KeyError, TypeError):
            sound = False
        if not sound:
            raise NotationError("that is not a Skippy board of 104 cards")
        return board

    def _is_possible(self) -> bool:
        copies = Counter(card for pile in self.piles for card in pile)
        return (
            self.base in RANK_ABOVE
            and type(self.stock) is int
            and 0 <= self.stock <= STOCK_SIZE
            and copies.total() + self.stock == CARDS_IN_GAME
            and all(card in DECK and count <= 2 for card, count in copies.items())
            and all(self._is_built_up(place) for place in FOUNDATIONS)
        )

    def _is_built_up(self, foundation: str) -> bool:
        rank = self.base
        for card in self.pile(foundation):
            if card != rank + FOUNDATION_SUIT[foundation]:
                return False
            rank = RANK_ABOVE[rank]
        return len(self.pile(foundation)) <= 13
