"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.support.clock import Clock


class IdentityServices(NamedTuple):
    clock: Clock
    ledger: Ledger
    queries: ClubQueries
    identities: Identities
    devices: Devices
