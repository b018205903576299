"""The checkers keep their own lists of events, which must not fall behind the engine's."""

import pytest

from engine.party.events import EVENT_TYPES as PARTY_EVENTS
from engine.race.events import EVENT_TYPES as MATCH_EVENTS
from engine.tournament.events import EVENT_TYPES as TOURNAMENT_EVENTS
from tests.chaos import checker, party_checker, tournament_checker


@pytest.mark.parametrize(
    ("names", "types"),
    [
        (checker.EVENTS, MATCH_EVENTS.values()),
        (party_checker.EVENTS, PARTY_EVENTS),
        (tournament_checker.EVENTS, TOURNAMENT_EVENTS),
    ],
    ids=["match", "party", "tournament"],
)
def test_a_checker_knows_every_event_by_its_stored_number(names, types):
    assert [name.title().replace("_", "") for name in names] == [kind.__name__ for kind in types]
