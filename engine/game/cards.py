"""Cards, written rank then suit: `7C`, `TH`."""

from typing import NewType

Card = NewType("Card", str)

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(Card(rank + suit) for suit in SUITS for rank in RANKS)
CARDS_IN_GAME = 2 * len(DECK)

# A card that a client has drawn and whose face the server has not told yet.
FACE_DOWN = Card("??")

RANK_ABOVE = {rank: RANKS[(index + 1) % 13] for index, rank in enumerate(RANKS)}
RANK_BELOW = {above: rank for rank, above in RANK_ABOVE.items()}

SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
RANK_NAMES = {rank: rank for rank in RANKS} | {
    "A": "Ace",
    "T": "10",
    "J": "Jack",
    "Q": "Queen",
    "K": "King",
}


def card_name(card: Card) -> str:
    """`7 of clubs`."""
    return f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[card[1]]}"


def a_rank(rank: str) -> str:
    """`a 6`, `an Ace`."""
    return f"{'an' if rank in 'A8' else 'a'} {RANK_NAMES[rank]}"


def height(rank: str, base: str) -> int:
    """How many cards lie under this rank on a foundation: 0 for the base rank, 12 for the top."""
    return (RANKS.index(rank) - RANKS.index(base)) % 13
