"""Moves, undos and resigning."""

from engine.game import Move, NotationError
from engine.race import Race, Refusal, view
from engine.race import commands as cmd
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.protocol import Message, requests

Action = requests.Move | requests.Undo


class ActionRefused(Refusal):
    """Carries the seat as it stands, for the client to go back to."""

    def __init__(self, refusal: Refusal, position: Message) -> None:
        super().__init__(refusal.code, refusal.message)
        self.position = position


def command(context: RequestContext, request: Action) -> cmd.Play | cmd.Undo:
    if isinstance(request, requests.Undo):
        return cmd.Undo(context.player, request.n)
    try:
        moves = tuple(map(Move.parse, request.moves))
    except NotationError as error:
        raise Refusal("bad_request", str(error)) from None
    return cmd.Play(context.player, request.n, moves, request.auto)


def receipt(context: RequestContext, request: Action, race: Race) -> Message:
    """Read from the stored action, so that a retry gets the first answer."""
    stored = race.own_seat(context.player).run.actions[request.n - 1]
    if stored.undone_to:
        return {"n": request.n, "board": stored.undone_to.to_json()}
    return {"n": request.n, "drawn": stored.drawn}


def position(context: RequestContext, race: Race | None) -> Message:
    seat = race.seat_of(context.player) if race else None
    return view.own_position(race, seat) if race and seat else {}


@handles(requests.Move, requests.Undo)
async def act(context: RequestContext, request: Action) -> Message:
    """For a socket that has not joined. The session takes a shorter way for one that has."""
    action, room = command(context, request), context.room(request.match)
    try:
        return receipt(context, request, await room.ask(action))
    except Refusal as refusal:
        if refusal.code in ("unavailable", "not_found"):
            raise
        raise ActionRefused(refusal, position(context, room.race)) from None


@handles(requests.Resign)
async def resign(context: RequestContext, request: requests.Resign) -> None:
    await context.ask(request.match, cmd.Resign(context.player))
