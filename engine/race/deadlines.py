"""What happens by itself: the start, the end, a new host, and the moves of bots and ghosts."""

from bisect import insort
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.race import waiting
from engine.race.actions import RESIGN, UNDO, Step
from engine.race.events import (
    CountingDown,
    Event,
    HostChanged,
    Left,
    Moved,
    Resigned,
    Rewound,
    Started,
    Undone,
)
from engine.race.run import read_gesture, read_rewind
from engine.race.scoring.standings import finish
from engine.race.settings import milliseconds
from engine.race.state import Race, Seat
from engine.race.winner import time_runs_out_at

HOST_ABSENCE = 60_000
LOBBY_LIFE = 3_600_000
# A node that dies can't log that its players are gone, so a lobby that looks attended expires too.
SILENT_LOBBY_LIFE = 24 * LOBBY_LIFE
# How long a bot or a ghost waits after its last move before it resigns.
_GIVING_UP = 5_000
_AT_ONCE = 0


class Deadline(NamedTuple):
    at: int
    make_event: Callable[[int], Event]


def with_deadlines(race: Race) -> Race:
    """Recompute `due`, `next_steps` and `live_racers` from the race's info and seats."""
    seats = race.seats.values() if race.info.phase == "racing" else ()
    racing = [seat for seat in seats if seat.status == "racing"]
    steps = sorted((_next_step(x)[0], x.number) for x in racing if x.who.script is not None)
    race = race._replace(next_steps=tuple(steps), live_racers=len(racing) - len(steps))
    return race._replace(due=due_at(race))


def after_scripted_step(race: Race, seat: Seat) -> Race:
    """A cheap `with_deadlines` for when a bot or a ghost has moved and is still racing."""
    if not race.next_steps or race.next_steps[0][1] != seat.number:
        return with_deadlines(race)
    steps = list(race.next_steps[1:])
    insort(steps, (_next_step(seat)[0], seat.number))
    race = race._replace(next_steps=tuple(steps))
    return race._replace(due=due_at(race))


def due_at(race: Race) -> int | None:
    """When something next happens by itself: 0 for at once, None for never."""
    if _only_scripts_remain(race):
        return _AT_ONCE
    deadline = _earliest(race)
    return None if deadline is None else deadline.at


def due_event(race: Race) -> Event:
    """The event that is due next. It carries its deadline's time, however late it is made."""
    deadline = _earliest(race)
    assert deadline is not None
    return deadline.make_event(max(deadline.at, race.at))


def next_host(race: Race) -> str | None:
    """Who takes over from the host: a co-host, or else the first to join, people before bots.

    Only connected players count.
    """
    info = race.info
    if not info.sessions:
        return None
    for host in info.hosts:
        if host != info.host and host in info.sessions:
            return host
    present = [
        seat.who
        for seat in race.seats.values()
        if seat.who.player != info.host
        and seat.who.player in info.sessions
        and seat.who.script is None
    ]
    return min(present, key=lambda who: who.kind != "person").player if present else None


def _earliest(race: Race) -> Deadline | None:
    return min(_deadlines(race), key=lambda deadline: deadline.at, default=None)


def _deadlines(race: Race) -> Iterator[Deadline]:
    info = race.info
    if info.phase == "finished":
        return
    if info.phase == "lobby" and info.policy.is_heat:
        yield _heat_deadline(race)
    elif info.phase == "lobby":
        yield from _lobby_deadlines(race)
    elif info.phase == "countdown":
        assert info.starts_at is not None
        if (until := info.policy.sealed_until) is not None:
            yield Deadline(until, lambda at: finish(race, at, "expired"))
        yield Deadline(info.starts_at, Started)
    else:
        yield from _racing_deadlines(race)
    # Bots that play out at once move the match's time ahead, which must not count as absence.
    if not info.host or info.host_away_since is None or _only_scripts_remain(race):
        return
    if host := next_host(race):
        yield Deadline(info.host_away_since + HOST_ABSENCE, lambda at: HostChanged(at, host))


def _lobby_deadlines(race: Race) -> Iterator[Deadline]:
    info, policy = race.info, race.info.policy
    full = policy.starts_with is not None and len(race.seats) >= policy.starts_with
    if full or (len(race.seats) >= 2 and _all_are_ready(race) and has_its_player(race)):
        yield Deadline(_AT_ONCE, lambda at: count_down(race, at))
    elif (start_at := waiting.auto_start_at(race)) is not None:
        yield Deadline(start_at, lambda at: _stop_waiting(race, at))
    deserted = info.deserted_since
    expires_at = race.at + SILENT_LOBBY_LIFE if deserted is None else deserted + LOBBY_LIFE
    if policy.lobby_closes_at is not None:
        expires_at = min(expires_at, policy.lobby_closes_at)
    yield Deadline(expires_at, lambda at: finish(race, at, "expired"))


def _heat_deadline(race: Race) -> Deadline:
    """When a heat expires, or one of format 2 starts by itself.

    In a heat of format 2, bots race alone only if nobody has come by closing time.
    """
    policy = race.info.policy
    closes_at = policy.lobby_closes_at or _AT_ONCE
    if policy.with_round or not race.seats:
        return Deadline(closes_at, lambda at: finish(race, at, "expired"))
    if len(race.seats) == len(policy.entrants):
        start_at = _AT_ONCE
    elif len(race.seats) > len(race.info.scripted):
        start_at = policy.starts_by or _AT_ONCE
    else:
        start_at = closes_at
    return Deadline(start_at, lambda at: count_down(race, at))


def has_its_player(race: Race) -> bool:
    """False for an attempt in which only the ghosts are seated."""
    return not race.info.policy.solo or len(race.seats) > len(race.info.scripted)


def _all_are_ready(race: Race) -> bool:
    ready, host = race.info.ready, waiting.awaited_host(race)
    return (
        (host is None or host in ready)
        and ready.issuperset(race.info.awaited)
        and all(
            seat.who.script is not None or seat.who.player in ready for seat in race.seats.values()
        )
    )


def _stop_waiting(race: Race, at: int) -> Event:
    """Unseat the next absent player, or count down once none is left.

    So nobody loses a race that they missed, and they can still join late.
    """
    gone = waiting.absent(race)
    return Left(at, gone[0], kicked=False) if gone else count_down(race, at)


def count_down(race: Race, at: int) -> CountingDown:
    return CountingDown(at, at + milliseconds(race.info.settings.countdown))


def _racing_deadlines(race: Race) -> Iterator[Deadline]:
    info = race.info
    assert info.starts_at is not None and info.ends_at is not None
    if not (race.live_racers or race.next_steps):
        yield Deadline(_AT_ONCE, lambda at: finish(race, at, "done"))
    cut_short = info.ends_at < time_runs_out_at(info)
    yield Deadline(
        info.ends_at, lambda at: finish(race, at, "grace" if cut_short else "time_limit")
    )
    if race.next_steps:
        yield _scripted_deadline(race.seats[race.next_steps[0][1]], info.starts_at)


def _scripted_deadline(seat: Seat, starts_at: int) -> Deadline:
    after, text = _next_step(seat)

    def make_event(at: int) -> Event:
        if text == RESIGN:
            return Resigned(at, seat.number)
        if text == UNDO:
            return Undone(at, seat.number)
        if gestures := read_rewind(text):
            return Rewound(at, seat.number, gestures)
        return Moved(at, seat.number, *read_gesture(text))

    return Deadline(starts_at + after, make_event)


def _next_step(seat: Seat) -> Step:
    script = seat.who.script or ()
    if seat.run.n < len(script):
        return script[seat.run.n]
    return (script[-1][0] if script else 0) + _GIVING_UP, RESIGN


def _only_scripts_remain(race: Race) -> bool:
    """Whether every live player is done. Scripts then play out at once, so that nobody waits."""
    return (
        race.info.phase == "racing"
        and (len(race.seats) > len(race.info.scripted) or race.info.policy.is_heat)
        and not race.live_racers
    )
