"""Starts the requests to be recognised on a node. They are refused unless the server is shared."""

import asyncio

from race_server.gateway.foundation import Foundation
from race_server.identity.services import IdentityServices
from race_server.parties.services import PartyServices
from race_server.recognition import handlers
from race_server.recognition.desk import Desk
from race_server.recognition.petitions import Petitions
from race_server.recognition.services import RecognitionServices


def start_recognition(base: Foundation, identity: IdentityServices, parties: PartyServices) -> None:
    petitions = Petitions(base.store)
    services = RecognitionServices(
        clock=base.clock,
        secret=base.secret,
        parties=parties,
        identities=identity.identities,
        devices=identity.devices,
        petitions=petitions,
        desk=Desk(base.runtime, petitions, parties, identity.identities),
        asking=asyncio.Lock(),
    )
    base.router.add(services, handlers.routes)
