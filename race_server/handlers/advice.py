"""After a race, and alone: records, reviews, deals and hints."""

from engine.game import Board, NotationError
from engine.race import Refusal, write_record
from engine.race.downcasts import downcast
from engine.race.events import REVISION, Finished
from engine.race.view import events_in_sight
from race_server.handlers.context import RequestContext
from race_server.handlers.creating import open_match
from race_server.handlers.routes import handles
from race_server.handlers.visiting import sight
from race_server.modes.party import party_of
from race_server.modes.specs import checked_seed
from race_server.persistence import match_log
from race_server.protocol import replies, requests
from race_server.solving import searches
from race_server.solving.solver import winnable_seed
from race_server.store import EMPTY, Head
from race_server.support.pacing import take_turn


@handles(requests.Record)
async def record(context: RequestContext, request: requests.Record) -> replies.RecordPage:
    """The cursor holds all that the next page needs, so any node can serve it.

    A match that has no downcast goes out as it is, and an older reader then asks for an upgrade.
    """
    node, race = context.node, await open_match(context, request.match)
    head, check, level = EMPTY, "", None
    if request.cursor:
        length, mark, check, *downcast_to = request.cursor.split(".")
        head, level = Head(int(length), int(mark)), next(map(int, downcast_to), None)
    elif request.version < REVISION:
        # Even a match of revision 1 has newer events, if it was under way at the upgrade.
        level = await node.solver.downcast_levels.of(node.store, race, lambda: context.gone)
    page = await match_log.read_page(node.store, race.table.match, head)
    if page is None or not page.entries:
        raise Refusal("bad_request", "that cursor is not of this match: start without one")
    events = [event async for event in match_log.MATCH_LOG.decode_page(page)]
    seen = sight(context, race, await party_of(node, race))
    text = ""
    for event in events_in_sight(race, downcast(events, level) if level else events, seen):
        await take_turn()
        lines, check = write_record([event], check)
        text += lines
        if isinstance(event, Finished):
            return replies.RecordPage(text, None)
    cursor = "{}.{}.{}".format(*page.head, check)
    return replies.RecordPage(text, f"{cursor}.{level}" if level else cursor)


@handles(requests.Review, searches=True)
async def review(context: RequestContext, request: requests.Review) -> replies.Reviewed:
    race = await open_match(context, request.match)
    reviews = context.node.solver.reviews
    return replies.Reviewed(await reviews.of(race, request.player, lambda: context.gone))


@handles(requests.Deal, searches=True)
async def deal(context: RequestContext, request: requests.Deal) -> replies.Dealt:
    worker = context.node.solver.advice
    if request.seed is None:
        return replies.Dealt(await winnable_seed(worker), par=None)
    seed = checked_seed(request.seed)
    return replies.Dealt(seed, await worker.run(searches.par, seed))


@handles(requests.Hint, searches=True)
async def hint(context: RequestContext, request: requests.Hint) -> replies.Plan:
    try:
        board = Board.from_json(request.board)
    except NotationError as error:
        raise Refusal("bad_request", str(error)) from None
    for match in context.matches.values():
        seat = match.state.seat_of(context.player) if match.state else None
        if seat and seat.status == "racing" and seat.run.board == board:
            raise Refusal("forbidden", "there are no hints in a race")
    return replies.Plan(await context.node.solver.advice.run(searches.hint, board))
