"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.matches.deals_in_play import DealsInPlay
from race_server.matches.match_type import Matches
from race_server.solving.solver import Solver


class MatchServices(NamedTuple):
    matches: Matches
    solver: Solver
    deals_in_play: DealsInPlay
