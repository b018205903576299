"""Starts matches on a node: their aggregates, followers, chores and routes."""

from functools import partial

from race_server.gateway.foundation import Foundation
from race_server.matches import handlers
from race_server.matches.creator import MatchCreator
from race_server.matches.deals_in_play import DealsInPlay
from race_server.matches.match_type import match_type
from race_server.matches.par import ParRecorder
from race_server.matches.public_races import PublicRaces
from race_server.matches.pushes.topic import audience_changed
from race_server.matches.retention import delete_old_matches
from race_server.matches.services import MatchServices
from race_server.matches.sessions import session_corrections


def start_matches(base: Foundation, *, with_par: bool) -> MatchServices:
    store, clock, runtime, solver = base.store, base.clock, base.runtime, base.solver
    matches = runtime.register(match_type(base.limits))
    matches.correct_each_second(partial(session_corrections, runtime.presence))
    runtime.presence.spectators_changed = partial(audience_changed, matches)
    if with_par:
        ParRecorder(matches, solver, runtime.tasks)
    public_races = PublicRaces(store, clock, matches)
    runtime.every_second(public_races.publish, public_races.remove_lapsed)
    if base.retention is not None:
        runtime.every_second(partial(delete_old_matches, store, clock, base.retention))
    creator = MatchCreator(store, clock, base.secret, matches, solver.bots, base.limits.race)
    deals_in_play = DealsInPlay(store, clock, matches)
    services = MatchServices(matches, creator, public_races, solver, deals_in_play)
    base.router.add(services, *handlers.ROUTES)
    return services
