"""What the handlers in this folder are given."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import Matches
from race_server.runtime.server_log import Secret
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits


class ClubServices(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    solver: Solver
    matches: Matches
    creator: MatchCreator
    ledger: Ledger
    recorder: ResultRecorder
    queries: ClubQueries
    # The player that a device is linked to, or else the device itself.
    current_player: Callable[[str], Awaitable[str]]
