"""Builds a node from its settings: first what all features share, then each feature."""

import asyncio
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from engine.race.settings import DAY, milliseconds
from race_server.admin.moderation.scrubber import scrub_when_due
from race_server.admin.pending_jobs import do_pending_jobs
from race_server.admin.restoring import require_fully_restored
from race_server.club.ledger import Ledger
from race_server.club.result_recorder import ResultRecorder
from race_server.club.start import start_club
from race_server.gateway import ping
from race_server.gateway.foundation import Foundation
from race_server.gateway.ping import StoreWatch
from race_server.gateway.routes import Router, subscription_routes
from race_server.identity import handlers as identity
from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import is_under_way
from race_server.matches.retention import finished_by
from race_server.matches.start import start_matches
from race_server.parties.indexes import ready_to_archive
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.services import PartyServices
from race_server.parties.start import start_parties
from race_server.process.config import Config
from race_server.recognition import handlers as recognition
from race_server.recognition.desk import Desk
from race_server.recognition.petitions import Petitions
from race_server.reports import handlers as reports
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Runtime
from race_server.runtime.server_log import keep_secret_shared, load_secret
from race_server.runtime.timekeeper import Timekeeper
from race_server.runtime.topics import TopicServices
from race_server.site import standings
from race_server.site.services import SiteServices
from race_server.solving.solver import Solver
from race_server.store.archive.archiver import Archiver
from race_server.store.archive.store import ArchivedStore
from race_server.store.base import StoreFull, StoreUnconfirmed
from race_server.support.clock import SteadyClock
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks
from race_server.tournaments.follower import announce_to_nobody
from race_server.tournaments.services import TournamentServices
from race_server.tournaments.start import start_tournaments

if TYPE_CHECKING:
    from race_server.process.webhooks import Webhooks


class Node:
    """The parts of one running node, for the code that serves it and for tests."""

    def __init__(
        self,
        base: Foundation,
        identities: Identities,
        parties: PartyServices,
        tournaments: TournamentServices,
        site: SiteServices,
        webhooks: "Webhooks | None",
    ) -> None:
        self.base, self.identities, self.site, self.webhooks = base, identities, site, webhooks
        self.store, self.secret, self.clock = base.store, base.secret, base.clock
        self.solver, self.runtime = base.solver, base.runtime
        self.metrics, self.presence = base.runtime.metrics, base.runtime.presence
        self.matches, self.public_races = parties.matches, parties.public_races
        self.recorder, self.queries, self.party_services = (
            parties.recorder,
            parties.queries,
            parties,
        )
        self.parties, self.party_follower = parties.parties, parties.follower
        self.tournaments, self.tournament_follower = tournaments.tournaments, tournaments.follower


async def start_node(config: Config, stack: AsyncExitStack) -> Node:
    """The node runs until `stack` is closed. Raises `StoreError`."""
    base, timekeeper = await _start_foundation(config, stack)
    store, clock, runtime = base.store, base.clock, base.runtime

    matches = start_matches(base, with_par=config.par)
    webhooks = None
    if config.has_webhooks:
        # Only now, since its HTTP client is slow to load.
        from race_server.process.webhooks import Webhooks

        webhooks = Webhooks(config, runtime, matches.matches)
    identities, ledger = Identities(runtime), Ledger(store)
    recorder = ResultRecorder(store, ledger, matches.matches)
    club = start_club(base, matches, recorder, identities.current_player)

    devices = Devices(store, base.secret, ledger, identities)
    base.router.preparations.append(identities.refresh_if_late)
    base.router.add(
        identity.IdentityServices(ledger, club.queries, identities, devices), identity.routes
    )

    announce = webhooks.collector.collect_tournament if webhooks else announce_to_nobody
    with_heats = partial(start_parties, base, matches, club, recorder, identities)
    tournaments, parties = start_tournaments(
        base, matches, club.queries, recorder, identities, with_heats, announce
    )
    _start_recognition(base, parties, tournaments, identities, devices)
    reporting = reports.ReportServices(
        store,
        club.queries,
        parties.visits,
        tournaments.tournaments,
        identities,
        runtime.metrics,
        webhooks.collector.collect_filing if webhooks else None,
        asyncio.Lock(),
    )
    base.router.add(reporting, reports.routes)

    store_watch = StoreWatch(store)
    runtime.tasks.start(store_watch.run())
    base.router.add(store_watch, ping.routes)
    base.router.add(None, subscription_routes)

    async def keep_time() -> None:
        runtime.metrics.matches.set(len(matches.matches))
        await timekeeper.keep_time(is_racing=any(map(is_under_way, matches.matches.leased)))

    check_secret = partial(keep_secret_shared, store, base.secret)
    runtime.every_second(check_secret, keep_time, runtime.presence.beat, runtime.check_heads)
    runtime.every_second(partial(scrub_when_due, store, clock))
    if isinstance(store, ArchivedStore) and store.files:
        kinds = {MATCH_LOG.prefix: finished_by, PARTY_LOG.prefix: ready_to_archive}
        archiver = Archiver(store, clock, milliseconds(config.archive_after), kinds)
        runtime.every_second(archiver.sweep_when_due)

    runtime.every_second(partial(do_pending_jobs, store, clock, parties.founder))
    site = SiteServices(
        store,
        store_watch,
        runtime.store_failed,
        base.secret,
        runtime.metrics,
        base.solver,
        clock,
        matches.matches,
        parties.parties,
        parties.follower,
        parties.founder,
        parties.series,
        tournaments.follower,
    )
    base.router.add(site, standings.routes)
    return Node(base, identities, parties, tournaments, site, webhooks)


def _start_recognition(
    base: Foundation,
    parties: PartyServices,
    tournaments: TournamentServices,
    identities: Identities,
    devices: Devices,
) -> None:
    petitions = Petitions(base.store)
    desk = Desk(base.runtime, petitions, parties.parties, parties.matches, identities)
    services = recognition.RecognitionServices(
        base.clock,
        base.secret,
        parties.parties,
        parties.follower,
        parties.accounts,
        parties.visits,
        tournaments.tournaments,
        identities,
        devices,
        petitions,
        desk,
        asyncio.Lock(),
    )
    base.router.add(services, recognition.routes)


async def _start_foundation(config: Config, stack: AsyncExitStack) -> tuple[Foundation, Timekeeper]:
    store = await config.open_store()
    stack.push_async_callback(store.close)
    await require_fully_restored(store)
    secret = await load_secret(store)
    clock, limits, tasks = SteadyClock(config.clock), config.limits, Tasks()
    timekeeper = Timekeeper(store, clock)
    await timekeeper.join()
    # Other nodes must know of this one before it seats anybody.
    presence = Presence(store, clock)
    # A store that takes no write seats nobody. A full one needs a node to free memory, and one
    # that is short of replicas after a failover gets them back by itself.
    with suppress(StoreFull, StoreUnconfirmed):
        await presence.beat()
    solver = Solver(tasks, limits.solver_queue, config.ready_deals)
    stack.push_async_callback(solver.close)
    stack.push_async_callback(tasks.close)
    runtime = Runtime(store, clock, Metrics(), tasks, presence)
    topics = TopicServices(clock, limits, presence, tasks, runtime.tick)
    router = Router(runtime)
    retention = milliseconds(config.retention_days * DAY) if config.retention_days else None
    base = Foundation(store, secret, clock, limits, runtime, topics, solver, router, retention)
    return base, timekeeper
