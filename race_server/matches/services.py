"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.matches.creator import MatchCreator
from race_server.matches.deals_in_play import DealsInPlay
from race_server.matches.match_type import Matches
from race_server.matches.public_races import PublicRaces
from race_server.solving.solver import Solver


class MatchServices(NamedTuple):
    matches: Matches
    creator: MatchCreator
    public_races: PublicRaces
    solver: Solver
    deals_in_play: DealsInPlay
