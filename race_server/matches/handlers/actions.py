"""Moves, undos and resigning."""

from engine.game import DRAW, Move, NotationError
from engine.race import Race, view
from engine.race import commands as cmd
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import DetailedRefusal, Respond, Routes, never
from race_server.matches import views
from race_server.matches.lookup import ask_match, is_in_match, named_match
from race_server.matches.services import MatchServices
from race_server.protocol import replies, requests
from race_server.protocol.state import Board

routes = Routes[MatchServices]()

Action = requests.Move | requests.Undo

# Past this many moves, only one refusal in this many milliseconds carries the seat. It can take
# megabytes, and a client that gets none goes back to its last confirmed action.
_LONG_GAME = 2000
_LONG_SEAT_PERIOD = 2000


def _is_in_its_match(caller: Caller, request: Action) -> bool:
    """Whether the connection's next request can start before this action is answered.

    It can if the caller is in the match, since the match's queue keeps actions in order. Any other
    request waits, so that a wrong code counts against its limit before the next one is tried.
    """
    return is_in_match(caller, request.match)


@routes.handles_by_callback(requests.Move, keeps_order=_is_in_its_match)
@routes.handles_by_callback(requests.Undo, keeps_order=_is_in_its_match)
def act(services: MatchServices, caller: Caller, request: Action, respond: Respond) -> None:
    """Every move comes through here, and waits in its match for the next `Tick`."""
    try:
        command = _command(caller.player, request)
        match = named_match(services.matches, caller, request.match)
    except Refusal as refusal:
        respond(refusal)
        return

    def answer(race: Race | None, refusal: Refusal | None) -> None:
        if refusal:
            respond(_refused(caller, command.player, race, refusal))
        else:
            assert race is not None
            respond(_accepted(command, race))

    match.submit((command,), answer)


@routes.handles(requests.Resign, open_to_banned=True, is_change=never)
async def resign(services: MatchServices, caller: Caller, request: requests.Resign) -> None:
    await ask_match(services.matches, caller, request.match, cmd.Resign(caller.player))


def _command(player: str, request: Action) -> cmd.Play | cmd.Undo:
    if isinstance(request, requests.Undo):
        return cmd.Undo(player, request.n)
    try:
        moves = tuple(map(Move.parse, request.moves))
    except NotationError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    return cmd.Play(player, request.n, moves, request.auto)


def _may_send_long_seat(caller: Caller, race: Race) -> bool:
    now, key = caller.clock(), ("seat", caller.player, race.info.match)
    allowance = caller.quota.allowance(key, 1, now, _LONG_SEAT_PERIOD)
    if allowance.wait(now):
        return False
    allowance.spend()
    return True


def _accepted(command: cmd.Play | cmd.Undo, race: Race) -> replies.Played | replies.Undone:
    """The reply. It is read from the stored action, so a repeated request gets the same one."""
    if type(command) is cmd.Play and command.moves[-1] != DRAW:
        return replies.Played(command.n, None)
    run, n = race.own_seat(command.player).run, command.n
    stored = run.actions[n - 1]
    ahead = views.cards_ahead(race, view.stock_after(run, n))
    if stored.undone_to:
        return replies.Undone(n, Board.of(stored.undone_to), ahead)
    return replies.Played(n, stored.drawn, ahead)


def _refused(caller: Caller, player: str, race: Race | None, refusal: Refusal) -> Refusal:
    seat = race.seat_of(player) if race else None
    if not (race and seat):
        return refusal
    if seat.run.moves > _LONG_GAME and not _may_send_long_seat(caller, race):
        return refusal
    ahead = views.cards_ahead(race, seat.run.board.stock)
    # The seat as it stands, for the client to go back to.
    return DetailedRefusal(refusal, **views.own_position(race, seat)._asdict(), ahead=ahead)
