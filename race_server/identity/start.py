"""Starts the requests about names and devices on a node."""

from race_server.club.services import ClubServices
from race_server.gateway.foundation import Foundation
from race_server.identity import handlers
from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.identity.services import IdentityServices


def start_identity(
    base: Foundation, identities: Identities, club: ClubServices
) -> IdentityServices:
    devices = Devices(base.store, base.secret, club.ledger, identities)
    services = IdentityServices(base.clock, club.ledger, club.queries, identities, devices)
    base.router.preparations.append(identities.refresh_if_late)
    base.router.add(services, handlers.routes)
    return services
