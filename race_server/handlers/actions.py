"""Moves, undos and resigning."""

from engine.game import Move, NotationError
from engine.race import Race, Refusal
from engine.race import commands as cmd
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import Outcome, Respond, handles, handles_actions
from race_server.matches import views
from race_server.protocol import replies, requests
from race_server.protocol.state import Board

Action = requests.Move | requests.Undo


class ActionRefused(Refusal):
    """Carries the seat as it stands, for the client to go back to."""

    def __init__(self, refusal: Refusal, position: views.Position) -> None:
        super().__init__(refusal.code, refusal.message)
        self.position = position


@handles_actions(requests.Move, requests.Undo)
def act(context: RequestContext, request: Action, respond: Respond) -> None:
    """Every move comes through here, and goes on to `Committer.commit`."""
    try:
        command, match = _command(context.player, request), context.match(request.match)
    except Refusal as refusal:
        respond(refusal)
        return

    def answer(race: Race | None, refusal: Refusal | None) -> None:
        respond(_outcome(command, race, refusal))

    match.submit((command,), answer)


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


def _outcome(command: cmd.Play | cmd.Undo, race: Race | None, refusal: Refusal | None) -> Outcome:
    seat = race.seat_of(command.player) if race else None
    if refusal:
        return ActionRefused(refusal, views.own_position(race, seat)) if race and seat else refusal
    assert seat is not None
    # Read from the stored action, so that a retry gets the first answer.
    stored = seat.run.actions[command.n - 1]
    if stored.undone_to:
        return replies.Undone(command.n, Board.of(stored.undone_to))
    return replies.Played(command.n, stored.drawn)
