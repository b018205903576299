"""A race on one deal, as pure `decide` and `evolve` over a log of events."""

from engine.race.actions import Step
from engine.race.decide import advance, catch_up, decide
from engine.race.events import Event, Origin, Standing
from engine.race.evolve import begin, evolve, fold
from engine.race.record import RecordError, read_record, verify_record, write_record
from engine.race.record.timelines import Frame, Timeline, frames, timelines
from engine.race.run import Run
from engine.race.scoring.outcome import outcome
from engine.race.scoring.standings import placed, ranked
from engine.race.scoring.worth import Worth, is_decided, worth
from engine.race.settings import MatchPolicy, RaceLimits, Settings
from engine.race.state import Entrant, Race, Seat

__all__ = [
    "Entrant",
    "Event",
    "Frame",
    "MatchPolicy",
    "Origin",
    "Race",
    "RaceLimits",
    "RecordError",
    "Run",
    "Seat",
    "Settings",
    "Standing",
    "Step",
    "Timeline",
    "Worth",
    "advance",
    "begin",
    "catch_up",
    "decide",
    "evolve",
    "fold",
    "frames",
    "is_decided",
    "outcome",
    "placed",
    "ranked",
    "read_record",
    "timelines",
    "verify_record",
    "worth",
    "write_record",
]
