"""Moves, undos and resigning."""

from msgspec import UNSET

from engine.game import DRAW, Move, NotationError
from engine.race import Race, view
from engine.race import commands as cmd
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import DetailedRefusal, Respond, Routes
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.matches.lookup import ask_match, named_match
from race_server.matches.services import MatchServices
from race_server.protocol import replies, requests
from race_server.protocol.state import Board

routes = Routes[MatchServices]()

Action = requests.Move | requests.Undo

# Past this many moves, only one refusal in this many milliseconds carries the seat. It can take
# megabytes, and a client that gets none goes back to its last confirmed action.
_LONG_GAME = 2000
_LONG_SEAT_PERIOD = 2000


@routes.handles_actions(requests.Move, requests.Undo)
def act(services: MatchServices, caller: Caller, request: Action, respond: Respond) -> None:
    """Every move comes through here, and goes on to `Committer.commit`."""
    try:
        command, match = (
            _command(caller.player, request),
            named_match(services.matches, caller, request.match),
        )
    except Refusal as refusal:
        respond(refusal)
        return

    wants_ahead = match.code in caller.wants_ahead

    def answer(race: Race | None, refusal: Refusal | None) -> None:
        if refusal:
            respond(_refused(caller, command.player, race, refusal, wants_ahead))
        else:
            assert race is not None
            respond(_accepted(command, race, wants_ahead))

    # The client has shown the move already. All that it can be waiting for is a drawn card's face.
    draws = type(command) is cmd.Play and DRAW in command.moves
    match.submit(
        (command,), answer, can_wait=not draws or (wants_ahead and _has_free_undo(match.state))
    )


@routes.handles(requests.Resign)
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


def _has_free_undo(race: Race | None) -> bool:
    return race is not None and race.table.settings.undo == "free"


def _may_send_long_seat(caller: Caller, race: Race) -> bool:
    now, key = caller.clock(), ("seat", caller.player, race.table.match)
    allowance = caller.quota.allowance(key, 1, now, _LONG_SEAT_PERIOD)
    if allowance.wait(now):
        return False
    allowance.spend()
    return True


def _accepted(
    command: cmd.Play | cmd.Undo, race: Race, wants_ahead: bool
) -> replies.Played | replies.Undone:
    """A card or a board is read from the stored action, so that a retry gets the first answer."""
    if type(command) is cmd.Play and command.moves[-1] != DRAW:
        return replies.Played(command.n, None)
    run, n = race.own_seat(command.player).run, command.n
    stored = run.actions[n - 1]
    ahead = ahead_of(race, view.stock_after(run, n)) if wants_ahead else UNSET
    if stored.undone_to:
        return replies.Undone(n, Board.of(stored.undone_to), ahead)
    return replies.Played(n, stored.drawn, ahead)


def _refused(
    caller: Caller, player: str, race: Race | None, refusal: Refusal, wants_ahead: bool
) -> Refusal:
    seat = race.seat_of(player) if race else None
    if not (race and seat):
        return refusal
    if seat.run.moves > _LONG_GAME and not _may_send_long_seat(caller, race):
        return refusal
    ahead = ahead_of(race, seat.run.board.stock) if wants_ahead else UNSET
    # The seat as it stands, for the client to go back to.
    return DetailedRefusal(refusal, **views.own_position(race, seat)._asdict(), ahead=ahead)
