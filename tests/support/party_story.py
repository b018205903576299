"""A party driven as a server drives it, with the clock in the test's hands."""

import pytest

from engine.party import advance, fold
from engine.party import commands as cmd
from engine.party.events import Founded, Score
from engine.race import RaceLimits, Settings
from engine.refusal import Refusal
from tests.support.story import T0


class PartyStory:
    """Ada owns the party. `when` gives the events of a command, and `refused` its error code."""

    def __init__(self, *members, rounds=None, limits=None):
        self.log = [Founded(T0, "PARTY2", "key", "ada", "Ada", None, rounds)]
        self.party, self.now, self.limits = fold(self.log), T0, limits or RaceLimits()
        for player in members:
            self.arrive(player)

    def when(self, command):
        self.party, events = advance(self.party, command, self.now, self.limits)
        self.log += events
        return events

    def refused(self, command, saying=None):
        with pytest.raises(Refusal, match=saying) as caught:
            self.when(command)
        return caught.value.code

    def arrive(self, player, invited=True, session=None):
        return self.when(cmd.Arrive(player, player.title(), invited, session))

    def open_match(self, series=None):
        number = self.party.opened
        return self.when(cmd.OpenMatch(number, f"MATCH{number}", series, Settings(), ()))

    def race(self, *order, series=None):
        """Play a match that the players finish in this order."""
        self.open_match(series)
        scores = tuple(
            Score(player, player.title(), "person", place, len(order) - place + 1, place == 1)
            for place, player in enumerate(order, 1)
        )
        self.when(cmd.CloseMatch(self.party.match, scores))


def line(player, text, key=None, public=False):
    return cmd.Say(player, player.title(), text, key or text, "MATCH0", public)
