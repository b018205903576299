"""The cards that a player is sent before drawing them, so that a draw needs no round trip."""

from msgspec import UNSET

from engine.race import Race, view
from race_server.protocol.state import Ahead


def ahead_of(race: Race, stock: int) -> Ahead:
    """The field `ahead`, for a player who asked for it and has `stock` cards left to draw."""
    cards = view.cards_ahead(race, stock)
    return UNSET if cards is None else [*cards]
