"""Builds a node from its settings, and starts its background work."""

from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress

from engine.race.settings import DAY, milliseconds
from race_server.admin.moderation.scrubber import Scrubber
from race_server.club.devices import Devices
from race_server.club.identities import Identities
from race_server.club.ledger import Ledger
from race_server.club.projector import SharedProjector
from race_server.club.queries import ClubQueries
from race_server.club.queued_ledger import QueuedLedger
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import is_finished, is_under_way, match_type
from race_server.matches.par import ParRecorder
from race_server.matches.public_races import PublicRaces
from race_server.matches.retention import Retention, finished_by
from race_server.matches.sessions import correct_sessions
from race_server.modes.node import Node
from race_server.parties.follower import PartyFollower
from race_server.parties.indexes import PartyRetention, ready_to_archive
from race_server.parties.party_type import party_type
from race_server.persistence import leases
from race_server.persistence.archive.archiver import Archiver
from race_server.persistence.archive.store import ArchivedStore
from race_server.persistence.match_log import MATCH_LOGS
from race_server.persistence.party_log import PARTY_LOG
from race_server.persistence.server_log import keep_secret_shared, load_secret
from race_server.process.config import Config
from race_server.process.upgrading import finish_upgrade
from race_server.runtime.lease_renewer import LeaseRenewer
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Chore, Runtime
from race_server.runtime.store_watch import StoreWatch
from race_server.runtime.timekeeper import Timekeeper
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.store.base import StoreError, StoreFull
from race_server.support.clock import Clock, SteadyClock
from race_server.support.metrics import Metrics
from race_server.support.shared_runs import SharedRuns
from race_server.support.tasks import Tasks
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.heats import HeatMaker
from race_server.tournaments.indexes import TournamentRetention
from race_server.tournaments.tournament_type import tournament_type


async def start_node(config: Config, stack: AsyncExitStack) -> Node:
    """The node runs until `stack` is closed. Raises `StoreError`."""
    store = await config.open_store()
    stack.push_async_callback(store.close)
    secret = await load_secret(store)
    clock, limits, metrics, tasks = SteadyClock(config.clock), config.limits, Metrics(), Tasks()
    timekeeper = Timekeeper(store, clock)
    await timekeeper.join()
    # Other nodes must know of this one before it seats anybody.
    presence = Presence(store, clock)
    # A store that takes no write seats nobody. A full one needs a node to free memory, and one
    # that is short of replicas after a failover gets them back by itself.
    with suppress(StoreError if config.replicas else StoreFull):
        await presence.beat()
    solver = Solver(tasks, limits.solver_queue, config.ready_deals)
    stack.push_async_callback(solver.close)
    stack.push_async_callback(tasks.close)

    runtime = Runtime(store, clock, metrics, tasks, presence)
    matches = runtime.register(match_type(limits))
    held = LeaseRenewer(matches, leases.unsettled(store), clock, is_finished)
    public_races = PublicRaces(store, clock, matches, held)
    projector = SharedProjector(store, runtime.attempt, clock)
    ledger = Ledger(store, on_append=projector.job.wake)
    results = QueuedLedger(store, clock, on_append=projector.job.wake)
    recorder = ResultRecorder(store, results, matches, held, runtime.attempt)
    queries = ClubQueries(store, recorder, projector)
    identities = Identities(store, runtime.attempt)
    parties = runtime.register(party_type(limits.race))
    follower = PartyFollower(store, clock, parties, matches, presence, runtime.attempt)
    creator = MatchCreator(store, clock, secret, matches, solver.rivals, limits.race)
    tournaments = runtime.register(tournament_type(limits.race))
    maker = HeatMaker(creator, solver.rivals, clock)
    tournament_follower = TournamentFollower(
        store, clock, tournaments, matches, maker, solver, queries, recorder, runtime.attempt
    )
    if config.par:
        ParRecorder(matches, solver.judging, tasks)

    async def check_matches() -> None:
        correct_sessions(held.leased, presence)
        metrics.matches.set(len(matches))

    async def keep_time() -> None:
        await timekeeper.keep_time(is_racing=any(map(is_under_way, held.leased)))

    async def check_secret() -> None:
        await keep_secret_shared(store, secret)

    chores: list[Chore] = [
        check_secret,
        keep_time,
        presence.beat,
        held.renew,
        held.take_over_lapsed,
        check_matches,
        runtime.check_heads,
        held.evict_unused,
        follower.held.take_over_lapsed,
        follower.correct_sessions,
        follower.held.renew,
        follower.held.evict_unused,
        tournament_follower.tend,
        public_races.publish,
        public_races.remove_lapsed,
        # A dead node's results hold names, which a scrub would not find there.
        results.writer.remove_abandoned,
    ]
    # Each in a task of its own: it may wait for the archive, and leases must not.
    for chore in _housekeeping(config, store, clock):
        tasks.start(runtime.run_chores([chore]))
    tasks.start(follower.job.run())
    tasks.start(tournament_follower.job.run())
    store_watch = StoreWatch(store)
    tasks.start(store_watch.run())
    tasks.start(runtime.run_deadlines())
    tasks.start(runtime.run_chores(chores))
    tasks.start(recorder.job.run())
    tasks.start(projector.job.run())
    tasks.start(identities.job.run())
    node = Node(
        store=store,
        store_watch=store_watch,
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
        devices=Devices(store, secret, ledger, identities),
        series_tables=SharedRuns(),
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
