"""What the handlers in this folder are given."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from race_server.club.daily import DailyDeals
from race_server.club.queries import ClubQueries
from race_server.matches.match_type import Matches
from race_server.store import Store
from race_server.support.clock import Clock


class ClubServices(NamedTuple):
    store: Store
    clock: Clock
    matches: Matches
    queries: ClubQueries
    daily: DailyDeals
    # The player that a device is linked to, or else the device itself.
    current_player: Callable[[str], Awaitable[str]]
