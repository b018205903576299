"""The people behind one link, as pure `decide` and `evolve` over a log that outlives matches."""

from engine.party.decide import advance, catch_up, decide
from engine.party.events import Event
from engine.party.evolve import evolve, fold
from engine.party.state import Party, Person

__all__ = ["Event", "Party", "Person", "advance", "catch_up", "decide", "evolve", "fold"]
