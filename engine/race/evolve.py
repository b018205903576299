"""Applies events to the state of a match. Events are facts, so nothing is refused here."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, TypeVar, assert_never

from engine.game import deal
from engine.history import History
from engine.race import events as ev
from engine.race.deadlines import after_scripted_step, with_deadlines
from engine.race.handicaps import carried_over, with_goals
from engine.race.run import Run
from engine.race.state import Entrant, Firsts, MatchInfo, Race, Seat
from engine.race.teams import regrouped, with_teams_for
from engine.race.winner import least_moves, time_runs_out_at, with_winner

Key = TypeVar("Key")
Value = TypeVar("Value")

_terms_agreed_to = attrgetter("goal", "time_limit", "grace", "undo", "teams", "ranked", "rank_by")


def begin(created: ev.Created) -> Race:
    """The state after a match's first event."""
    info = MatchInfo(
        match=created.match,
        deal=deal(created.seed),
        settings=created.settings,
        origin=created.origin,
        seed_chosen=created.seed_chosen,
        proven=created.proven,
        par=created.par,
        created_at=created.at,
        creator=created.host,
        host=created.host,
        host_away_since=created.at,
        deserted_since=created.at,
        seat_numbers={},
        sessions={},
        chat=History(),
        locked=created.policy.solo,
        revision=created.revision,
        policy=created.policy,
        party=created.party,
        lobby_changed_at=created.at,
        ever_public=created.settings.public,
    )
    return with_deadlines(Race(info, {}, created.at, 1, None))


def fold(events: Iterable[ev.Event], race: Race | None = None) -> Race | None:
    """The state after `events`, which start a log or follow `race`."""
    for event in events:
        if race is not None:
            race = evolve(race, event)
        elif isinstance(event, ev.Created):
            race = begin(event)
        else:
            raise ValueError("the log does not start with the creation of a match")
    return race


def evolve(race: Race, event: ev.Event) -> Race:
    """The state after one more event."""
    if isinstance(event, (ev.Moved, ev.Undone)):  # By far the commonest, and quicker than a case.
        return _act(race, event)
    info = race.info
    match event:
        case ev.Solved():
            race = _with_info(race, proven=event.proven, par=event.par)
        case ev.SettingsChanged():
            goals = carried_over(info.goals, info.settings, event.settings, evened=info.evened)
            race = with_goals(_change_settings(race, event), goals)
            if event.settings.teams != info.settings.teams:
                race = regrouped(race)
        case ev.Locked():
            race = _with_info(race, locked=event.locked)
        case ev.HostChanged():
            race = _with_info(race, host=event.host, host_away_since=None)
        case ev.Joined():
            race = with_teams_for(_seat_newcomer(race, event), [event.player])
        case ev.Renamed():
            seat = race.seats[event.seat]
            race = _with_seat(race, seat._replace(who=seat.who._replace(name=event.name)))
        case ev.Left():
            race = _remove(race, event)
        case ev.Connected():
            sessions = {**info.sessions, event.player: event.session}
            awaited = tuple(player for player in info.awaited if player != event.player)
            race = _with_info(race, sessions=sessions, awaited=awaited)
        case ev.Disconnected():
            sessions = _without(info.sessions, event.player)
            unready_left_at = info.unready_left_at if event.player in info.ready else event.at
            race = _with_info(race, sessions=sessions, unready_left_at=unready_left_at)
        case ev.Readied():
            others = info.ready - {event.player}
            ready = others | {event.player} if event.ready else others
            # Only a host gains time by not being ready, or anyone could hold the lobby for ever.
            restarts_wait = info.is_host(event.player) or event.player not in info.ever_ready
            race = _with_info(
                race,
                ready=ready,
                ever_ready=info.ever_ready | {event.player},
                lobby_changed_at=event.at if restarts_wait else info.lobby_changed_at,
            )
        case ev.CountingDown():
            race = _with_info(race, phase="countdown", starts_at=event.starts_at)
        case ev.Started():
            race = _with_info(race, phase="racing", started=True, starts_at=event.at)
            race = _with_info(race, ends_at=time_runs_out_at(race.info))
        case ev.Resigned():
            seat = race.seats[event.seat]._replace(status="resigned", resigned_at=event.at)
            race = _with_seat(race, seat)
        case ev.Said():
            race = _with_info(race, chat=info.chat.add(event))
            if info.settings.public:
                race = _with_info(race, public_chat=info.public_chat.add(event))
        case ev.Finished():
            seats = {
                number: seat._replace(status="timed_out") if seat.status == "racing" else seat
                for number, seat in race.seats.items()
            }
            race = _with_info(race._replace(seats=seats), phase="finished", finish=event)
        case ev.Rematched():
            race = _with_info(race, rematch=event.next)
        case ev.Imported():
            race = _with_info(race, imported=True, policy=info.policy._replace(sealed=False))
        case ev.Postponed():
            race = _with_info(race, policy=info.policy._replace(starts_by=event.starts_by))
        case ev.Unsealed():
            race = _with_info(race, policy=info.policy._replace(sealed=False, sealed_until=None))
        case ev.Adopted():
            race = _with_info(race, party=event.party)
        case ev.HostsNamed():
            race = _with_info(race, hosts=event.hosts)
        case ev.Awaited():
            unready_left_at = event.at if info.awaited else info.unready_left_at
            race = _with_info(race, awaited=event.players, unready_left_at=unready_left_at)
        case ev.TeamsChosen():
            chosen = {**info.chosen_teams, **dict(event.members)}
            race = _with_info(race, teams={**info.teams, **chosen}, chosen_teams=chosen)
        case ev.Handicapped():
            race = _handicap(race, event)
        case ev.HintsAllowed():
            others = info.hints_for - {event.player}
            race = _with_info(race, hints_for=others | {event.player} if event.allowed else others)
        case ev.Helped():
            race = _with_help(race, event)
        case ev.Rewound():
            return _act(_with_help(race, event), event)
        case ev.Created():
            raise ValueError("a match is created only once")
        case _:
            assert_never(event)
    race = race._replace(at=event.at, length=race.length + 1)
    if info.moves_to_beat is not None and isinstance(event, (ev.Resigned, ev.Left)):
        race = with_winner(race)
    return with_deadlines(_with_absence_times(race))


def _act(race: Race, event: ev.Moved | ev.Undone | ev.Rewound) -> Race:
    info, seat = race.info, race.seats[event.seat]
    who, before, firsts = seat.who, seat.run, seat.firsts
    elapsed = event.at - (info.starts_at or 0)
    if isinstance(event, ev.Moved):
        run = before.play(event.moves, event.auto, at=elapsed)
    elif isinstance(event, ev.Rewound):
        run = before.rewind(event.gestures, elapsed)
    else:
        run = before.undo(elapsed)
    home = run.board.home
    if home > before.board.home:
        firsts = firsts.reaching(home, elapsed, race.length, run.moves)
    done, to_beat = home >= seat.goal, info.moves_to_beat
    could_win = to_beat is not None and least_moves(seat) < to_beat
    status: ev.Status = "finished" if done else "racing"
    seat = Seat(event.seat, who, run, status, firsts, seat.goal, seat.free_moves)
    seats = {**race.seats, event.seat: seat}
    race = Race(info, seats, event.at, race.length + 1, race.due, race.next_steps, race.live_racers)
    if done or (could_win and least_moves(seat) >= (to_beat or 0)):
        return with_deadlines(with_winner(race))
    # An ordinary move changes no deadline, and is by far the commonest event.
    return race if who.script is None else after_scripted_step(race, seat)


def _with_help(race: Race, event: ev.Helped | ev.Rewound) -> Race:
    helped = race.info.helped
    return (
        race if event.seat in helped else _with_info(race, helped={**helped, event.seat: event.at})
    )


def _change_settings(race: Race, event: ev.SettingsChanged) -> Race:
    """From revision 2, nobody stays ready for a race on other terms."""
    info, settings = race.info, event.settings
    agreed = info.revision == 1 or _terms_agreed_to(settings) == _terms_agreed_to(info.settings)
    return _with_info(
        race,
        settings=settings,
        par=info.par if settings.goal == info.settings.goal else None,
        ready=info.ready if agreed else frozenset(),
        ever_ready=info.ever_ready if agreed else frozenset(),
        lobby_changed_at=event.at,
        ever_public=info.ever_public or settings.public,
        hints_for=frozenset() if settings.ranked else info.hints_for,
        lopsided=info.lopsided and not settings.ranked,
    )


def _handicap(race: Race, event: ev.Handicapped) -> Race:
    info = race.info
    goals = {**info.goals, **dict(event.goals)}
    race = _with_info(
        race,
        evened=info.evened or event.evened,
        lopsided=event.lopsided,
        lobby_changed_at=event.at,
    )
    return with_goals(race, {player: goal for player, goal in goals.items() if goal is not None})


def _seat_newcomer(race: Race, event: ev.Joined) -> Race:
    info = race.info
    who = Entrant(event.player, event.name, event.kind, event.level, event.script)
    run = Run.start(info.deal)
    firsts = Firsts().reaching(run.board.home, 0, race.length, 0)
    terms = info.goal_of(event.player), info.free_moves_of(event.player)
    seat = Seat(event.seat, who, run, "racing", firsts, *terms)
    if info.started and event.script is None:
        waited = event.at - (info.starts_at or 0)
        race = _with_info(race, joined_late={**info.joined_late, event.seat: waited})
    return _with_info(
        _with_seat(race, seat),
        seat_numbers={**info.seat_numbers, event.player: event.seat},
        seats_given=event.seat + 1,
        lobby_changed_at=event.at,
        scripted=info.scripted if event.script is None else (*info.scripted, event.seat),
    )


def _remove(race: Race, event: ev.Left) -> Race:
    info, seat = race.info, race.seats[event.seat]
    player = seat.who.player
    # From revision 3 only the party bans people, so that it can let them back in to this lobby.
    is_final = info.revision < 3 or info.started or seat.who.script is not None
    banned = info.banned | {player} if event.kicked and is_final else info.banned
    race = _with_info(race, banned=banned, sessions=_without(info.sessions, player))
    if info.started:
        if seat.run.n:
            race = _with_info(
                race, hosts_who_kicked=info.hosts_who_kicked | {event.by or info.host}
            )
        return _with_seat(race, seat._replace(status="resigned", removed=True, removed_at=event.at))
    return _with_info(
        race._replace(seats=_without(race.seats, event.seat)),
        seat_numbers=_without(info.seat_numbers, player),
        scripted=tuple(number for number in info.scripted if number != event.seat),
        ready=info.ready - {player},
    )


def _with_absence_times(race: Race) -> Race:
    """Note since when the host, and since when everyone, has been away."""
    info = race.info

    def since(present: bool, earlier: int | None) -> int | None:
        return None if present else race.at if earlier is None else earlier

    return _with_info(
        race,
        host_away_since=since(info.host in info.sessions, info.host_away_since),
        deserted_since=since(bool(info.sessions), info.deserted_since),
    )


def _with_info(race: Race, **changes: Any) -> Race:
    return race._replace(info=race.info._replace(**changes))


def _with_seat(race: Race, seat: Seat) -> Race:
    return race._replace(seats={**race.seats, seat.number: seat})


def _without(mapping: Mapping[Key, Value], key: Key) -> dict[Key, Value]:
    rest = dict(mapping)
    rest.pop(key, None)
    return rest
