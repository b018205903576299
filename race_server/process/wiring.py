"""Builds a node from its settings. Only this file sees every feature, and gives each its parts."""

import asyncio
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from engine.race.settings import DAY, milliseconds
from race_server.admin.moderation.scrubber import scrub_when_due
from race_server.admin.pending_jobs import do_pending_jobs
from race_server.admin.restoring import require_fully_restored
from race_server.club import handlers as club_handlers
from race_server.club.daily import DailyDeals
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import CAREERS, CLAIM_LASTS, ClubProjector
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.club.services import ClubServices
from race_server.gateway import ping
from race_server.gateway.ping import StoreWatch
from race_server.gateway.routes import Router, subscription_routes
from race_server.identity import handlers as identity
from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.matches import handlers as match_handlers
from race_server.matches.creator import MatchCreator
from race_server.matches.deals_in_play import DealsInPlay
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import correct_match_sessions, is_under_way, match_type
from race_server.matches.par import ParRecorder
from race_server.matches.public_races import PublicRaces
from race_server.matches.pushes.topic import audience_changed
from race_server.matches.retention import delete_old_matches, finished_by
from race_server.matches.services import MatchServices
from race_server.parties import handlers as party_handlers
from race_server.parties.accounts import AccountFollower
from race_server.parties.deal_follower import DealFollower
from race_server.parties.follower import PartyFollower
from race_server.parties.founding import Founder
from race_server.parties.indexes import delete_unused_parties, ready_to_archive
from race_server.parties.overlays import Overlays
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.party_type import correct_party_sessions, party_type
from race_server.parties.series import SeriesTables
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visits
from race_server.process.config import Config
from race_server.recognition import handlers as recognition
from race_server.recognition.desk import Desk
from race_server.recognition.petitions import Petitions
from race_server.reports import handlers as reports
from race_server.runtime.claims import Claim
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Runtime
from race_server.runtime.server_log import Secret, keep_secret_shared, load_secret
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
from race_server.tournaments import handlers as tournament_handlers
from race_server.tournaments.accounts import Accounts
from race_server.tournaments.follower import TournamentFollower, announce_to_nobody
from race_server.tournaments.heat_rules import HeatRules
from race_server.tournaments.heats import HeatMaker
from race_server.tournaments.indexes import delete_old_tournaments
from race_server.tournaments.tournament_type import tournament_type

if TYPE_CHECKING:
    from race_server.process.webhooks import Webhooks


async def start_node(config: Config, stack: AsyncExitStack) -> "Node":
    """The node runs until `stack` is closed. Raises `StoreError`."""
    store = await config.open_store()
    stack.push_async_callback(store.close)
    await require_fully_restored(store)
    secret = await load_secret(store)
    clock, tasks = SteadyClock(config.clock), Tasks()
    timekeeper = Timekeeper(store, clock)
    await timekeeper.join()
    # Other nodes must know of this one before it seats anybody.
    presence = Presence(store, clock)
    # A store that takes no write seats nobody. A full one needs a node to free memory, and one
    # that is short of replicas after a failover gets them back by itself.
    with suppress(StoreFull, StoreUnconfirmed):
        await presence.beat()
    solver = Solver(tasks, config.limits.solver_queue, config.ready_deals)
    stack.push_async_callback(solver.close)
    stack.push_async_callback(tasks.close)
    return Node(
        config, Runtime(store, clock, Metrics(), tasks, presence), secret, solver, timekeeper
    )


class Node:
    """The parts of one running node. Each feature is built from the parts made before it."""

    def __init__(
        self,
        config: Config,
        runtime: Runtime,
        secret: Secret,
        solver: Solver,
        timekeeper: Timekeeper,
    ) -> None:
        self.config, self.runtime, self.secret, self.solver = config, runtime, secret, solver
        self.store, self.clock, self.limits = runtime.store, runtime.clock, config.limits
        self.metrics, self.presence, self.router = (
            runtime.metrics,
            runtime.presence,
            Router(runtime),
        )
        self.topics = TopicServices(
            clock=self.clock,
            limits=self.limits,
            presence=self.presence,
            tasks=runtime.tasks,
            tick=runtime.tick,
        )
        self._start_matches()
        self._start_webhooks()
        self._start_club_and_identity()
        self._start_parties(self._start_tournaments())
        self._add_tournament_routes()
        self._start_recognition()
        self._start_reports()
        self._start_site()
        self._start_chores(timekeeper)

    def _start_matches(self) -> None:
        store, clock, runtime, solver = self.store, self.clock, self.runtime, self.solver
        self.matches = matches = runtime.register(match_type(self.limits))
        matches.correct_each_second(partial(correct_match_sessions, self.presence))
        self.presence.spectators_changed = partial(audience_changed, matches)
        if self.config.par:
            ParRecorder(matches, solver, runtime.tasks)
        self.public_races = PublicRaces(store, clock, matches)
        runtime.every_second(self.public_races.publish, self.public_races.remove_lapsed)
        self.creator = MatchCreator(
            store, clock, self.secret, matches, solver.bots, self.limits.race
        )
        services = MatchServices(
            matches=matches, solver=solver, deals_in_play=DealsInPlay(store, clock, matches)
        )
        self.router.add(services, *match_handlers.ROUTES)

    def _start_webhooks(self) -> None:
        self.webhooks: Webhooks | None = None
        if self.config.has_webhooks:
            # Only now, since its HTTP client is slow to load.
            from race_server.process import webhooks

            self.webhooks = webhooks.Webhooks(self.config, self.runtime, self.matches)

    def _start_club_and_identity(self) -> None:
        store, secret, clock, matches = self.store, self.secret, self.clock, self.matches
        self.identities, ledger = Identities(self.runtime), Ledger(store)
        self.recorder = recorder = ResultRecorder(store, ledger, matches)
        projector = ClubProjector(store, CAREERS, Claim(store, clock, "projector", CLAIM_LASTS))
        projecting = self.runtime.poll(LEDGER, projector.catch_up)
        self.queries = queries = ClubQueries(store, recorder, projector, projecting)
        self.daily = DailyDeals(
            store, secret, clock, self.limits, self.solver, matches, self.creator, recorder, queries
        )
        club = ClubServices(
            store=store,
            clock=clock,
            matches=matches,
            queries=queries,
            daily=self.daily,
            current_player=self.identities.current_player,
        )
        self.router.add(club, *club_handlers.ROUTES)

        self.devices = Devices(store, secret, ledger, self.identities)
        self.router.preparations.append(self.identities.refresh_if_late)
        services = identity.IdentityServices(
            ledger=ledger, queries=queries, identities=self.identities, devices=self.devices
        )
        self.router.add(services, identity.routes)

    def _start_tournaments(self) -> HeatRules:
        """Gives the rules that parties need for heats. The routes, in turn, need parties."""
        clock, matches, limits = self.clock, self.matches, self.limits.race
        self.tournaments = self.runtime.register(tournament_type(limits))
        self.tournament_follower = TournamentFollower(
            self.store,
            clock,
            self.tournaments,
            matches,
            HeatMaker(self.creator, self.solver.bots, clock),
            self.solver,
            self.queries,
            self.recorder,
            Accounts(self.identities),
            self.webhooks.collector.collect_tournament if self.webhooks else announce_to_nobody,
        )
        return HeatRules(matches, self.tournaments, self.tournament_follower, clock, limits)

    def _start_parties(self, heats: HeatRules) -> None:
        store, clock, matches, queries = self.store, self.clock, self.matches, self.queries
        self.parties = parties = self.runtime.register(party_type(self.limits.race))
        parties.correct_each_second(partial(correct_party_sessions, self.presence))
        deals = DealFollower(parties, matches, self.recorder)
        self.party_follower = follower = PartyFollower(store, parties, matches, deals)
        self.party_accounts = AccountFollower(parties, self.identities)
        self.founder = Founder(store, self.secret, clock, matches, queries, parties, follower)
        self.visits = Visits(store, clock, matches, parties, self.founder, deals, heats)
        self.overlays = Overlays(store, parties, self.visits)
        self.series = SeriesTables(matches, queries, follower)
        services = PartyServices(
            store=store,
            secret=self.secret,
            clock=clock,
            limits=self.limits,
            solver=self.solver,
            matches=matches,
            creator=self.creator,
            public_races=self.public_races,
            topics=self.topics,
            recorder=self.recorder,
            queries=queries,
            daily=self.daily,
            parties=parties,
            follower=follower,
            deals=deals,
            accounts=self.party_accounts,
            founder=self.founder,
            visits=self.visits,
            overlays=self.overlays,
            series=self.series,
            heats=heats,
        )
        self.router.add(services, *party_handlers.ROUTES)

    def _add_tournament_routes(self) -> None:
        services = tournament_handlers.TournamentServices(
            store=self.store,
            secret=self.secret,
            clock=self.clock,
            limits=self.limits,
            matches=self.matches,
            parties=self.parties,
            founder=self.founder,
            visits=self.visits,
            overlays=self.overlays,
            tournaments=self.tournaments,
            follower=self.tournament_follower,
            topics=self.topics,
        )
        self.router.add(services, tournament_handlers.routes)

    def _start_recognition(self) -> None:
        petitions = Petitions(self.store)
        services = recognition.RecognitionServices(
            clock=self.clock,
            secret=self.secret,
            parties=self.parties,
            party_follower=self.party_follower,
            accounts=self.party_accounts,
            visits=self.visits,
            tournaments=self.tournaments,
            identities=self.identities,
            devices=self.devices,
            petitions=petitions,
            desk=Desk(self.runtime, petitions, self.parties, self.matches, self.identities),
            asking=asyncio.Lock(),
        )
        self.router.add(services, recognition.routes)

    def _start_reports(self) -> None:
        services = reports.ReportServices(
            store=self.store,
            queries=self.queries,
            visits=self.visits,
            tournaments=self.tournaments,
            identities=self.identities,
            metrics=self.metrics,
            announce=self.webhooks.collector.collect_filing if self.webhooks else None,
            appending=asyncio.Lock(),
        )
        self.router.add(services, reports.routes)

    def _start_site(self) -> None:
        store_watch = StoreWatch(self.store)
        self.runtime.tasks.start(store_watch.run())
        self.router.add(store_watch, ping.routes)
        self.router.add(None, subscription_routes)
        self.site = SiteServices(
            store=self.store,
            store_watch=store_watch,
            store_failed=self.runtime.store_failed,
            secret=self.secret,
            metrics=self.metrics,
            solver=self.solver,
            clock=self.clock,
            matches=self.matches,
            parties=self.parties,
            party_follower=self.party_follower,
            founder=self.founder,
            series=self.series,
            tournament_follower=self.tournament_follower,
        )
        self.router.add(self.site, standings.routes)

    def _start_chores(self, timekeeper: Timekeeper) -> None:
        store, clock, runtime, config = self.store, self.clock, self.runtime, self.config

        async def keep_time() -> None:
            self.metrics.matches.set(len(self.matches))
            await timekeeper.keep_time(is_racing=any(map(is_under_way, self.matches.leased)))

        check_secret = partial(keep_secret_shared, store, self.secret)
        runtime.every_second(check_secret, keep_time, self.presence.beat, runtime.check_heads)
        runtime.every_second(partial(scrub_when_due, store, clock))
        runtime.every_second(partial(do_pending_jobs, store, clock, self.founder))
        if config.retention_days:
            period = milliseconds(config.retention_days * DAY)
            for delete in (delete_old_matches, delete_old_tournaments, delete_unused_parties):
                runtime.every_second(partial(delete, store, clock, period))
        if isinstance(store, ArchivedStore) and store.files:
            kinds = {MATCH_LOG.prefix: finished_by, PARTY_LOG.prefix: ready_to_archive}
            archiver = Archiver(store, clock, milliseconds(config.archive_after), kinds)
            runtime.every_second(archiver.sweep_when_due)
