"""What a viewer may see of a match, as plain data. `sight` alone decides it."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from engine.game import Board, commitment
from engine.race.decide_play import undo_refusal
from engine.race.events import Said
from engine.race.plain import to_plain
from engine.race.refusal import Refusal
from engine.race.run import Run
from engine.race.settings import day_ends_at, milliseconds
from engine.race.standings import ranked
from engine.race.state import Race, Seat, Table

Plain = dict[str, Any]

ROWS_SHOWN = 128
CHAT_LINES_SHOWN = 50
# An attempt at the daily deal that begins just before midnight has ended by this much later.
_LAST_ATTEMPT = milliseconds(21 * 60)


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
    """`viewer` is a player id, or None for anyone without a seat."""
    table = race.table
    if table.origin.kind == "daily" and (sealed := daily_seal(table.created_at, now)):
        return Sight(sealed, sealed)
    if table.finish:
        return Sight(None, None)
    unfinished = Refusal("wrong_phase", "the race has not finished yet")
    seat = race.seat_of(viewer) if viewer else None
    if seat and seat.status == "racing":
        racing = Refusal("forbidden", "you can watch the others once you are done yourself")
        return Sight(racing, unfinished)
    return Sight(None, unfinished, milliseconds(table.settings.spectator_delay))


def daily_seal(moment: int, now: int) -> Refusal | None:
    """Why the deal of the day that holds `moment` is closed, or None once it is open."""
    if now < daily_opens_at(moment):
        return Refusal("forbidden", "a daily deal stays closed while anyone can still play it")
    return None


def daily_opens_at(moment: int) -> int:
    """When the deal of the day that holds `moment` stops being a secret."""
    return day_ends_at(moment) + _LAST_ATTEMPT


def state(race: Race, viewer: str, now: int) -> Plain:
    table, order = race.table, list(enumerate(ranked(race), 1))
    shown = order[:ROWS_SHOWN]
    shown[-1:] = [each for each in order[ROWS_SHOWN:] if each[1].who.player == viewer] or shown[-1:]
    chat = table.chat.since(max(0, len(table.chat) - CHAT_LINES_SHOWN))
    return {
        "match": table.match,
        "phase": table.phase,
        "now": now,
        **lobby(race),
        "players": rows(table, shown),
        "commitment": commitment(table.deal.seed),
        "seed_chosen": table.seed_chosen,
        "origin": table.origin._asdict(),
        "starts_at": table.starts_at,
        "ends_at": table.ends_at,
        "chat": [chat_line(line) for line in chat],
        "rematch": table.rematch,
        **(result(race, now) if table.finish else {}),
    }


def lobby(race: Race) -> Plain:
    table = race.table
    return {
        "total": len(race.seats),
        "host": table.host,
        "locked": table.locked,
        "settings": to_plain(table.settings),
        "proven": table.proven,
    }


def result(race: Race, now: int) -> Plain:
    table = race.table
    assert table.finish is not None
    return {
        "standings": rows(table, enumerate(ranked(race), 1)),
        "seed": None if sight(race, None, now).deal else table.deal.seed,
        "par": table.par,
        "reason": table.finish.reason,
    }


def rows(table: Table, placed: Iterable[tuple[int, Seat]]) -> list[Plain]:
    return [
        {
            "player": seat.who.player,
            "name": seat.who.name,
            "kind": seat.who.kind,
            "level": seat.who.level,
            "ready": seat.who.script is not None or seat.who.player in table.ready,
            "connected": seat.who.script is not None or seat.who.player in table.sessions,
            "status": seat.status,
            "home": seat.run.board.home,
            "moves": seat.run.moves,
            "place": place,
            "time": seat.time,
        }
        for place, seat in placed
    ]


def rows_of(race: Race, seats: Iterable[Seat]) -> list[Plain]:
    places = {seat.number: place for place, seat in enumerate(ranked(race), 1)}
    return rows(race.table, ((places[seat.number], seat) for seat in seats))


def chat_line(line: Said) -> Plain:
    return {"player": line.player, "name": line.name, "text": line.text, "at": line.at}


def opening(race: Race) -> Plain | None:
    return race.table.deal.board.to_json() if race.table.started else None


def own_position(race: Race, seat: Seat) -> Plain:
    """For the seat's own player only."""
    return {
        "n": seat.run.n,
        "board": seat.run.board.to_json() if race.table.started else None,
        "gestures": [list(map(str, gesture)) for gesture in seat.run.gestures],
        "can_undo": seat.status == "racing" and undo_refusal(race, seat) is None,
    }


def actions_in_sight(race: Race, seat: Seat, seen: Sight, now: int) -> int:
    """How many of a seat's actions may be shown by now."""
    if seen.boards:
        return 0
    if not seen.delay:
        return seat.run.n
    elapsed, actions = now - seen.delay - (race.table.starts_at or 0), seat.run.actions
    return bisect_right(range(seat.run.n), elapsed, key=lambda position: actions[position].at)


def board_after(run: Run, n: int) -> Board:
    return run.board if n == run.n else next(islice(run.boards(), n, None))


def action(race: Race, seat: Seat, n: int) -> Plain:
    """A seat's action number `n`, as spectators get it."""
    taken = seat.run.actions[n - 1]
    told = {"player": seat.who.player, "n": n, "at": (race.table.starts_at or 0) + taken.at}
    if taken.undone_to:
        return {**told, "board": taken.undone_to.to_json()}
    return {**told, "moves": list(map(str, taken.moves)), "drawn": taken.drawn}
