"""What the handlers in this folder are given."""

import asyncio
from typing import NamedTuple

from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.parties.services import PartyServices
from race_server.recognition.desk import Desk
from race_server.recognition.petitions import Petitions
from race_server.runtime.server_log import Secret
from race_server.support.clock import Clock


class RecognitionServices(NamedTuple):
    clock: Clock
    secret: Secret
    parties: PartyServices
    identities: Identities
    devices: Devices
    petitions: Petitions
    desk: Desk
    # Held while a petition is counted and stored, so that a burst can't pass the limits.
    asking: asyncio.Lock
