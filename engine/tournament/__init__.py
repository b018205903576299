"""A tournament: a sign-up, then rounds of heats down to a final. Each heat is a match."""

from engine.tournament.decide import advance, catch_up, due_at
from engine.tournament.events import Event
from engine.tournament.evolve import fold
from engine.tournament.state import Heat, Tournament

__all__ = ["Event", "Heat", "Tournament", "advance", "catch_up", "due_at", "fold"]
