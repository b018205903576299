"""The final places of a tournament."""

from math import inf
from typing import NamedTuple

from engine.outcome import with_places
from engine.tournament.state import Tournament


class Place(NamedTuple):
    """`round` is the last that the player reached, from 1."""

    player: str
    name: str
    place: int
    round: int


def places(state: Tournament) -> list[Place]:
    """By the round reached, then by the place in that heat, with forfeits last.

    Those who are equal in both share a place. Without a champion, nobody is first. It is empty
    until the finish, and if the tournament was cancelled.
    """
    if not state.finish or state.cancelled:
        return []
    ranks: dict[str, tuple[int, float]] = dict.fromkeys(state.entrants, (0, inf))
    for number, heats in enumerate(state.rounds, 1):
        for heat in heats:
            ranks |= dict.fromkeys(heat.players, (-number, inf))
            ranks |= {player: (-number, n) for n, player in enumerate(heat.order or ())}
            # One who goes through and then withdraws forfeits the next round.
            ranks |= dict.fromkeys(heat.advanced, (-number - 1, inf))
    last = len(state.rounds)
    ranks |= dict.fromkeys(state.field, (-last - 1, 0))
    # A finish of format 2 has no reason, and keeps the first places that it was announced with.
    best = 2 if state.finish.reason == "no_champion" else 1
    return [
        Place(player, state.entrants[player].name, place, min(-ranks[player][0], last))
        for place, player in with_places(sorted(ranks, key=ranks.__getitem__), ranks.get, best)
    ]
