"""Decides what a viewer may see of a match. That is `sight`, and for a racer `cards_ahead`."""

from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from engine.game import Board, Card
from engine.race.refusal import Refusal
from engine.race.run import Run
from engine.race.settings import day_ends_at, milliseconds
from engine.race.state import Race, Seat

# An attempt at the daily deal that begins just before midnight has ended by this much later.
_LAST_ATTEMPT = milliseconds(21 * 60)
_CARDS_AHEAD = 3


class Sight(NamedTuple):
    """What a viewer sees beyond the public state and their own board.

    `boards` is why other players' boards are closed, and `deal` why the seed is, with all that
    would give it away: the record, the review and ghosts. None means open. Open boards run `delay`
    milliseconds behind.
    """

    boards: Refusal | None
    deal: Refusal | None
    delay: int = 0


def sight(race: Race, viewer: str | None, now: int) -> Sight:
    """What `viewer` may see now. That is a player id, or None for anyone without a seat."""
    table = race.table
    if sealed := _seal(table.policy.sealed_until, now):
        return Sight(sealed, sealed)
    if table.finish:
        return Sight(None, None)
    unfinished = Refusal("wrong_phase", "the race has not finished yet")
    seat = race.seat_of(viewer) if viewer else None
    if seat and seat.status == "racing":
        racing = Refusal("forbidden", "you can watch the others once you are done yourself")
        return Sight(racing, unfinished)
    return Sight(None, unfinished, milliseconds(table.settings.spectator_delay))


def cards_ahead(race: Race, stock: int) -> list[Card] | None:
    """The next cards that a racer with `stock` cards left would draw, or None if they are secret.

    Under free undo they are no secret from the start on: a player could draw them and undo.
    """
    table = race.table
    if table.settings.undo != "free" or not table.started:
        return None
    drawn = len(table.deal.stock) - stock
    return list(table.deal.stock[drawn : drawn + _CARDS_AHEAD])


def daily_seal(moment: int, now: int) -> Refusal | None:
    """Why the deal of the day that holds `moment` is closed, or None once it is open."""
    return _seal(daily_opens_at(moment), now)


def _seal(until: int | None, now: int) -> Refusal | None:
    if until is not None and now < until:
        return Refusal("forbidden", "this deal stays closed while anyone can still play it")
    return None


def daily_opens_at(moment: int) -> int:
    """When the deal of the day that holds `moment` stops being a secret."""
    return day_ends_at(moment) + _LAST_ATTEMPT


def actions_in_sight(race: Race, seat: Seat, seen: Sight, now: int) -> int:
    """How many of a seat's actions may be shown by now."""
    if seen.boards:
        return 0
    if not seen.delay:
        return seat.run.n
    elapsed, actions = now - seen.delay - (race.table.starts_at or 0), seat.run.actions
    return bisect_right(range(seat.run.n), elapsed, key=lambda position: actions[position].at)


def stock_after(run: Run, n: int) -> int:
    """How many cards the stock held after action `n`. Cheaper than `board_after`: no replay."""
    if n == run.n:
        return run.board.stock
    draws = 0
    for position in reversed(range(n)):
        action = run.actions[position]
        if action.undone_to:
            return action.undone_to.stock - draws
        draws += action.drawn is not None
    return run.deal.board.stock - draws


def board_after(run: Run, n: int) -> Board:
    return run.board if n == run.n else next(islice(run.boards(), n, None))
