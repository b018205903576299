"""Deals and hints for someone who plays alone."""

from engine.game import Board, NotationError
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.services import MatchServices
from race_server.matches.specs import checked_seed
from race_server.protocol import replies, requests
from race_server.solving import searches
from race_server.solving.solver import winnable_seed

routes = Routes[MatchServices]()


@routes.handles(requests.Deal, searches=True)
async def deal(services: MatchServices, caller: Caller, request: requests.Deal) -> replies.Dealt:
    worker = services.solver.advice
    if request.seed is None:
        return replies.Dealt(await winnable_seed(worker), par=None)
    seed = checked_seed(request.seed)
    return replies.Dealt(seed, await worker.run(searches.par, seed))


@routes.handles(requests.Hint, searches=True)
async def hint(services: MatchServices, caller: Caller, request: requests.Hint) -> replies.Plan:
    try:
        board = Board.from_json(request.board)
    except NotationError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    if await services.deals_in_play.forbids_hint(caller.player, board):
        raise Refusal("forbidden", "no_hints", "there are no hints in a race")
    return replies.Plan(await services.solver.advice.run(searches.hint, board))
