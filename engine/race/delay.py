"""A match as spectators see it under a delay: the whole race as it stood that much earlier."""

from bisect import bisect_right
from operator import itemgetter

from engine.race.events import Status
from engine.race.settings import milliseconds
from engine.race.state import Race, Seat
from engine.race.winner import ends_at, won_as_of


def moment_shown(race: Race, now: int) -> int | None:
    """The time in the race that spectators have reached, or None if they are not behind."""
    info = race.info
    delay = milliseconds(info.settings.spectator_delay)
    if not (delay and info.started) or (info.finish and now - delay >= over_at(race)):
        return None
    return now - delay


def as_of(race: Race, moment: int, earlier: Race | None = None) -> Race:
    """A started race as it stood at `moment`, before its finish. It is only for showing.

    Who has a seat, who is connected and who hosts stay as they are now. `earlier` is an earlier
    result for the same log. It saves work, and its seats are reused where they have not changed.
    """
    info = race.info
    assert info.starts_at is not None
    known = earlier.seats if earlier else {}
    seats = {n: _seat_as_of(race, seat, moment, known.get(n)) for n, seat in race.seats.items()}
    # The true `won_at` and `ends_at` would tell that somebody has finished.
    won_at = won_as_of(info, seats.values(), moment)
    helped = {number: at for number, at in info.helped.items() if at <= moment}
    info = info._replace(phase="racing", finish=None, won_at=won_at, helped=helped)
    return race._replace(info=info._replace(ends_at=ends_at(info, seats.values())), seats=seats)


def _seat_as_of(race: Race, seat: Seat, moment: int, known: Seat | None) -> Seat:
    elapsed = moment - (race.info.starts_at or 0)
    run = known.run if known else None
    if run is None or (run.n < seat.run.n and seat.run.actions[run.n].at <= elapsed):
        run = seat.run.as_of(elapsed)
    removed = seat.removed_at is not None and seat.removed_at <= moment
    status: Status = "finished" if run.board.home >= seat.goal else "racing"
    if removed or (seat.resigned_at is not None and seat.resigned_at <= moment):
        status = "resigned"
    same_game = known and known.run is run and known.who is seat.who
    if known and same_game and (known.status, known.removed) == (status, removed):
        return known
    firsts = seat.firsts.first(bisect_right(seat.firsts, max(elapsed, 0), key=itemgetter(0)))
    return seat._replace(run=run, status=status, firsts=firsts, removed=removed)


def over_at(race: Race) -> int:
    """When the players saw the race end.

    The `Finished` event can be dated later, since bots and ghosts play out at once.
    """
    info = race.info
    assert info.finish is not None and info.starts_at is not None
    done = []
    for seat in race.seats.values():
        if seat.who.script is None:
            finished_at = None if seat.time is None else info.starts_at + seat.time
            done.append(finished_at or seat.resigned_at or seat.removed_at or info.finish.at)
    return max(done) if done and info.scripted else info.finish.at


def shown_over_at(race: Race, now: int) -> int | None:
    """When spectators will be shown the finish of a race that is over, or None once they are."""
    if not race.info.finish or moment_shown(race, now) is None:
        return None
    return over_at(race) + milliseconds(race.info.settings.spectator_delay)
