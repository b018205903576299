"""Builds a node from its settings, and starts its background work."""

from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from functools import partial

from engine.race.settings import DAY, milliseconds
from race_server.admin.moderation.scrubber import Scrubber
from race_server.admin.restoring import require_fully_restored
from race_server.club import handlers as club_handlers
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import CAREERS, CLAIM_LASTS, ClubProjector
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.club.services import ClubServices
from race_server.gateway import ping
from race_server.gateway.gateway import GatewayServices
from race_server.gateway.routes import Router
from race_server.identity import handlers as identity_handlers
from race_server.identity.devices import Devices
from race_server.identity.identities import Identities
from race_server.identity.services import IdentityServices
from race_server.matches import handlers as match_handlers
from race_server.matches.creator import MatchCreator
from race_server.matches.match_log import MATCH_LOGS
from race_server.matches.match_type import is_under_way, match_type
from race_server.matches.par import ParRecorder
from race_server.matches.public_races import PublicRaces
from race_server.matches.pushes.topic import audience_changed
from race_server.matches.retention import Retention, finished_by
from race_server.matches.services import MatchServices
from race_server.matches.sessions import follow_sessions
from race_server.parties import handlers as party_handlers
from race_server.parties.change_limits import spend_on_change
from race_server.parties.follower import PartyFollower
from race_server.parties.indexes import PartyRetention, ready_to_archive
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.party_type import party_type
from race_server.parties.services import PartyServices
from race_server.process.config import Config
from race_server.process.node import Node
from race_server.process.upgrading import finish_upgrade
from race_server.runtime.claims import Claim
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Chore, Runtime
from race_server.runtime.server_log import keep_secret_shared, load_secret
from race_server.runtime.store_watch import StoreWatch
from race_server.runtime.timekeeper import Timekeeper
from race_server.runtime.topics import TopicServices
from race_server.site import standings
from race_server.site.services import SiteServices
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.store.archive.archiver import Archiver
from race_server.store.archive.store import ArchivedStore
from race_server.store.base import StoreFull, StoreUnconfirmed
from race_server.support.clock import Clock, SteadyClock
from race_server.support.metrics import Metrics
from race_server.support.shared_work import SharedWork
from race_server.support.tasks import Tasks
from race_server.tournaments import handlers as tournament_handlers
from race_server.tournaments.follower import TournamentFollower, announce_to_nobody
from race_server.tournaments.heat_rules import HeatRules
from race_server.tournaments.heats import HeatMaker
from race_server.tournaments.indexes import TournamentRetention
from race_server.tournaments.services import TournamentServices
from race_server.tournaments.tournament_type import tournament_type


async def start_node(config: Config, stack: AsyncExitStack) -> Node:
    """The node runs until `stack` is closed. Raises `StoreError`."""
    store = await config.open_store()
    stack.push_async_callback(store.close)
    await require_fully_restored(store)
    secret = await load_secret(store)
    clock, limits, metrics, tasks = SteadyClock(config.clock), config.limits, Metrics(), Tasks()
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

    runtime = Runtime(store, clock, metrics, tasks, presence)
    matches = runtime.register(match_type(limits))
    public_races = PublicRaces(store, clock, matches)
    follow_sessions(matches, presence)
    webhooks, announce = None, announce_to_nobody
    if config.has_webhooks:
        # Only now, since its HTTP client is slow to load.
        from race_server.process.webhooks import Webhooks

        webhooks = Webhooks(config, runtime, matches)
        announce = webhooks.collector.collect_tournament
    projector = ClubProjector(store, CAREERS, Claim(store, clock, "projector", CLAIM_LASTS))
    ledger = Ledger(store)
    recorder = ResultRecorder(store, ledger, matches)
    queries = ClubQueries(store, recorder, projector, runtime.poll(LEDGER, projector.catch_up))
    identities = Identities(runtime)
    parties = runtime.register(party_type(limits.race))
    follower = PartyFollower(store, parties, matches, presence)
    creator = MatchCreator(store, clock, secret, matches, solver.rivals, limits.race)
    tournaments = runtime.register(tournament_type(limits.race))
    maker = HeatMaker(creator, solver.rivals, clock)
    tournament_follower = TournamentFollower(
        store, clock, tournaments, matches, maker, solver, queries, recorder, announce
    )
    if config.par:
        ParRecorder(matches, solver.judging, tasks)

    async def keep_time() -> None:
        metrics.matches.set(len(matches))
        await timekeeper.keep_time(is_racing=any(map(is_under_way, matches.leased)))

    async def check_secret() -> None:
        await keep_secret_shared(store, secret)

    runtime.every_second(check_secret, keep_time, presence.beat, runtime.check_heads)
    runtime.every_second(public_races.publish, public_races.remove_lapsed)
    # Each in a task of its own: it may wait for the archive, and leases must not.
    for chore in _housekeeping(config, store, clock):
        runtime.every_second(chore)
    store_watch = StoreWatch(store)
    tasks.start(store_watch.run())

    topics = TopicServices(clock, limits, presence, tasks, runtime.tick)
    presence.spectators_changed = partial(audience_changed, matches)

    async def current_player(device: str) -> str:
        return (await identities.look_up(device)).player

    club = ClubServices(
        store, secret, clock, limits, solver, matches, creator, recorder, queries, current_player
    )
    party_services = PartyServices(
        store=store,
        secret=secret,
        clock=clock,
        limits=limits,
        presence=presence,
        solver=solver,
        matches=matches,
        creator=creator,
        public_races=public_races,
        topics=topics,
        club=club,
        parties=parties,
        follower=follower,
        series_tables=SharedWork(),
        heats=HeatRules(matches, tournaments, tournament_follower),
    )
    tournament_services = TournamentServices(
        store,
        secret,
        clock,
        limits,
        matches,
        party_services,
        tournaments,
        tournament_follower,
        topics,
    )
    devices = Devices(store, secret, ledger, identities)
    router = Router(tasks, runtime.store_failed, spend_on_change)
    router.add(store_watch, ping.routes)
    router.add(MatchServices(matches, public_races, solver), *match_handlers.ROUTES)
    router.add(club, *club_handlers.ROUTES)
    router.add(
        IdentityServices(clock, ledger, queries, identities, devices), identity_handlers.routes
    )
    router.add(party_services, *party_handlers.ROUTES)
    router.add(tournament_services, tournament_handlers.routes, standings.routes)
    node = Node(
        store=store,
        secret=secret,
        clock=clock,
        limits=limits,
        metrics=metrics,
        tasks=tasks,
        runtime=runtime,
        presence=presence,
        solver=solver,
        matches=matches,
        creator=creator,
        parties=parties,
        party_follower=follower,
        tournaments=tournaments,
        tournament_follower=tournament_follower,
        public_races=public_races,
        recorder=recorder,
        ledger=ledger,
        queries=queries,
        identities=identities,
        webhooks=webhooks,
        party_services=party_services,
        gateway_services=GatewayServices(
            clock, limits, metrics, runtime, presence, tasks, router.routes
        ),
        site_services=SiteServices(
            store, store_watch, runtime.store_failed, secret, metrics, solver, tournament_services
        ),
    )
    tasks.start(finish_upgrade(node))
    return node


def _housekeeping(config: Config, store: Store, clock: Clock) -> Iterator[Chore]:
    yield Scrubber(store, clock).scrub_when_due
    if days := config.retention_days:
        yield Retention(store, clock, milliseconds(days * DAY)).delete_expired
        yield PartyRetention(store, clock, milliseconds(days * DAY)).delete_unused
        yield TournamentRetention(store, clock, milliseconds(days * DAY)).delete_finished
    if isinstance(store, ArchivedStore) and store.files:
        kinds = {MATCH_LOGS: finished_by, PARTY_LOG.prefix: ready_to_archive}
        yield Archiver(store, clock, milliseconds(config.archive_after), kinds).sweep_when_due
