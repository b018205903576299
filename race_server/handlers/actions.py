"""Moves, undos and resigning."""

from msgspec import UNSET

from engine.game import DRAW, Move, NotationError
from engine.race import Race, Refusal, view
from engine.race import commands as cmd
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import Respond, handles, handles_actions
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.protocol import replies, requests
from race_server.protocol.state import Ahead, Board

Action = requests.Move | requests.Undo

# Past this many moves, only one refusal in this many milliseconds carries the seat. It can take
# megabytes, and a client that gets none goes back to its last confirmed action.
_LONG_GAME = 2000
_LONG_SEAT_PERIOD = 2000


class ActionRefused(Refusal):
    """Carries the seat as it stands, for the client to go back to."""

    def __init__(self, refusal: Refusal, position: views.Position, ahead: Ahead = UNSET) -> None:
        super().__init__(refusal.code, refusal.message)
        self.position = position
        self.ahead = ahead


@handles_actions(requests.Move, requests.Undo)
def act(context: RequestContext, request: Action, respond: Respond) -> None:
    """Every move comes through here, and goes on to `Committer.commit`."""
    try:
        command, match = _command(context.player, request), context.match(request.match)
    except Refusal as refusal:
        respond(refusal)
        return

    wants_ahead = match.code in context.wants_ahead

    def answer(race: Race | None, refusal: Refusal | None) -> None:
        if refusal:
            respond(_refused(context, command.player, race, refusal, wants_ahead))
        else:
            assert race is not None
            respond(_accepted(command, race, wants_ahead))

    # The client has shown the move already. All that it can be waiting for is a drawn card's face.
    draws = type(command) is cmd.Play and DRAW in command.moves
    match.submit(
        (command,), answer, can_wait=not draws or (wants_ahead and _has_free_undo(match.state))
    )


@handles(requests.Resign)
async def resign(context: RequestContext, request: requests.Resign) -> None:
    await context.ask(request.match, cmd.Resign(context.player))


def _command(player: str, request: Action) -> cmd.Play | cmd.Undo:
    if isinstance(request, requests.Undo):
        return cmd.Undo(player, request.n)
    try:
        moves = tuple(map(Move.parse, request.moves))
    except NotationError as error:
        raise Refusal("bad_request", str(error)) from None
    return cmd.Play(player, request.n, moves, request.auto)


def _has_free_undo(race: Race | None) -> bool:
    return race is not None and race.table.settings.undo == "free"


def _may_send_long_seat(context: RequestContext, race: Race) -> bool:
    now, key = context.node.clock(), ("seat", context.player, race.table.match)
    allowance = context.quota.allowance(key, 1, now, _LONG_SEAT_PERIOD)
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
    context: RequestContext, player: str, race: Race | None, refusal: Refusal, wants_ahead: bool
) -> Refusal:
    seat = race.seat_of(player) if race else None
    if not (race and seat):
        return refusal
    if seat.run.moves > _LONG_GAME and not _may_send_long_seat(context, race):
        return refusal
    ahead = ahead_of(race, seat.run.board.stock) if wants_ahead else UNSET
    return ActionRefused(refusal, views.own_position(race, seat), ahead)
