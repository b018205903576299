"""Deals for someone who plays alone, and help: hints, and going back to a winnable position."""

from engine.game import Board, NotationError
from engine.race import Race, decide
from engine.race import commands as cmd
from engine.race.decide.help import is_open_to_all, no_hints
from engine.race.hinting import forbids_hint, is_a_rivals, is_racing_with
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches import views
from race_server.matches.lookup import ask_match
from race_server.matches.pushes.topic import MatchTopic
from race_server.matches.services import MatchServices
from race_server.matches.specs import checked_seed
from race_server.protocol import replies, requests
from race_server.protocol.state import Board as BoardShown
from race_server.solving import searches
from race_server.solving.solver import winnable_deal

routes = Routes[MatchServices]()


@routes.handles(requests.Deal, searches=True)
async def deal(services: MatchServices, caller: Caller, request: requests.Deal) -> replies.Dealt:
    worker = services.solver.hints
    if request.seed is None:
        seed, _ = await winnable_deal(worker)
        return replies.Dealt(seed, par=None)
    seed = checked_seed(request.seed)
    return replies.Dealt(seed, await worker.run(searches.par, seed))


@routes.handles(requests.Hint, searches=True)
async def hint(services: MatchServices, caller: Caller, request: requests.Hint) -> replies.Plan:
    try:
        board = Board.from_json(request.board)
    except NotationError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    worker, player = services.solver.hints, caller.player
    entered = [topic.code for topic in caller.topics_of(MatchTopic)]
    races = await services.deals_in_play.races_of(board, entered)
    own = [race for race in races if is_racing_with(race, player, board)]
    played = next((race for race in own if race.own_seat(player).run.board == board), None)
    # Others may race the same known deal. That does not keep help from a player's own true board.
    others = [] if played else [race for race in races if not any(race is x for x in own)]
    if any(forbids_hint(race, board) for race in others):
        raise no_hints()
    if not played and any(is_a_rivals(race, player, board) for race in own):
        raise no_hints()
    await _note_help(services, caller, own)
    if played and is_open_to_all(played.info, caller.clock()):
        seed, goal = played.info.deal.seed, played.own_seat(player).goal
        return replies.Plan(*await worker.run(searches.safe_hint, seed, board, goal))
    return replies.Plan(await worker.run(searches.hint, board))


async def _note_help(services: MatchServices, caller: Caller, races: list[Race]) -> None:
    """A hint is given only once it is stored that the player had help. Any race can refuse."""
    command, now = cmd.TakeHint(caller.player), caller.clock()
    for race in [race for race in races if decide(race, command, now, caller.limits.race)]:
        await services.matches.open(race.info.match).ask(command)


@routes.handles(requests.AllowHints)
async def allow_hints(
    services: MatchServices, caller: Caller, request: requests.AllowHints
) -> None:
    command = cmd.AllowHints(caller.player, request.player, request.allowed)
    await ask_match(services.matches, caller, request.match, command)


@routes.handles(requests.Rewind)
async def rewind(
    services: MatchServices, caller: Caller, request: requests.Rewind
) -> replies.Rewound:
    race, player = await ask_match(services.matches, caller, request.match), caller.player
    # A request that will be refused, or that is a repeat, needs no search.
    if decide(race, cmd.Rewind(player, request.n, 1), caller.clock(), caller.limits.race):
        command = cmd.Rewind(player, request.n, await _gestures_back(services, race, player))
        race = await ask_match(services.matches, caller, request.match, command)
    seat = race.own_seat(player)
    board, gestures = seat.run.board, views.own_position(race, seat).gestures
    ahead = views.cards_ahead(race, board.stock)
    return replies.Rewound(seat.run.n, BoardShown.of(board), gestures, ahead)


async def _gestures_back(services: MatchServices, race: Race, player: str) -> int:
    seat = race.own_seat(player)
    game = race.info.deal.seed, list(seat.run.gestures), seat.goal
    back = await services.solver.hints.run(searches.way_back, *game)
    if back is None:
        raise Refusal("illegal_move", "no_way_back", "the solver finds no way to win this deal")
    if not back:
        raise Refusal("illegal_move", "still_winnable", "this can still be won: ask for a hint")
    return back
