"""A tournament and its log, with the server's reports made by hand."""

from engine.race import RaceLimits
from engine.tournament import advance, fold
from engine.tournament import commands as cmd
from engine.tournament.decide import decide
from engine.tournament.events import Created, Opening
from engine.tournament.terms import Terms

LIMITS = RaceLimits()


class TournamentStory:
    def __init__(self, players, size, cut, **terms):
        self.log = [Created(1, "CODE", "key", "owner", "Owner", Terms("Cup", size, cut, **terms))]
        self.state, self.now = fold(self.log), 2
        for player in players:
            self.do(cmd.Enter(player, player))

    @classmethod
    def of(cls, log):
        """A story that goes on from a copy of this log."""
        story = cls((), 2, 1)
        story.log, story.state = list(log), fold(log)
        return story

    def do(self, command):
        self.state, events = advance(self.state, command, self.now, LIMITS)
        self.log += events
        assert decide(self.state, command, self.now, LIMITS) == [], "a repeat does nothing"
        return events

    def begin(self, ratings=None):
        self.do(cmd.Start("owner"))
        self.do(cmd.Seed(ratings or {}))
        return self

    def open_heats(self):
        undealt = tuple(heat.number for heat in self.state.open_heats if not heat.deal)
        self.do(cmd.Deal(undealt, f"deal {len(self.log)}"))
        heats = self.state.open_heats
        openings = (Opening(x.number, f"M{x.number}", self.now + 9, True) for x in heats)
        self.do(cmd.OpenHeats(tuple(openings)))
        return self

    def start_heats(self, absent=()):
        waiting = (heat for heat in self.state.open_heats if heat.is_waiting)
        present = {x.match: len(set(self.state.remaining(x)) - set(absent)) for x in waiting}
        self.do(cmd.StartHeats(self.state.starts_by, present))
        return self

    def race_round(self, absent=()):
        """In each heat, those who come finish in order of seed."""
        for heat in self.open_heats().start_heats(absent).state.open_heats:
            came = (player for player in heat.players if player not in absent)
            self.do(cmd.EndHeat(heat.match, {player: n for n, player in enumerate(came, 1)}))
        return self
