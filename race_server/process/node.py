"""The parts of one running node. Only the code that starts and stops a node sees them all."""

from typing import TYPE_CHECKING

from race_server.gateway.foundation import Foundation
from race_server.gateway.gateway import GatewayServices
from race_server.identity.services import IdentityServices
from race_server.runtime.store_watch import StoreWatch
from race_server.site.services import SiteServices
from race_server.tournaments.services import TournamentServices

if TYPE_CHECKING:
    from race_server.process.webhooks import Webhooks


class Node:
    def __init__(
        self,
        base: Foundation,
        identity: IdentityServices,
        tournaments: TournamentServices,
        store_watch: StoreWatch,
        webhooks: "Webhooks | None",
    ) -> None:
        runtime, parties = base.runtime, tournaments.parties
        self.store, self.secret, self.clock = base.store, base.secret, base.clock
        self.limits, self.solver, self.runtime = base.limits, base.solver, runtime
        self.metrics, self.tasks, self.presence = runtime.metrics, runtime.tasks, runtime.presence
        self.matches, self.creator = parties.matches, parties.creator
        self.public_races = parties.public_races
        self.ledger, self.recorder = parties.club.ledger, parties.club.recorder
        self.queries, self.identities = identity.queries, identity.identities
        self.parties, self.party_follower = parties.parties, parties.follower
        self.party_services = parties
        self.tournaments, self.tournament_follower = tournaments.tournaments, tournaments.follower
        self.webhooks = webhooks
        self.gateway_services = GatewayServices(
            self.clock,
            self.limits,
            self.metrics,
            runtime,
            self.presence,
            self.tasks,
            base.router.routes,
        )
        self.site_services = SiteServices(
            self.store,
            store_watch,
            runtime.store_failed,
            self.secret,
            self.metrics,
            self.solver,
            tournaments,
        )
