"""What a finished match offers: its record, its review, and the ranking of its challenge."""

from engine.race import write_record
from engine.race.events import Finished
from engine.race.view import events_in_sight, has_sealed_review
from engine.refusal import Refusal
from race_server.club.challenges import challenge_board
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.services import PartyServices
from race_server.parties.visits import sight
from race_server.protocol import replies, requests
from race_server.protocol.challenges import Challenge, ChallengeBoard
from race_server.store import EMPTY, Head
from race_server.support.pacing import take_turn

routes = Routes[PartyServices]()

_PARTIES_LOOKED_THROUGH = 10


@routes.handles(requests.Record, only_reads=True)
async def record(
    services: PartyServices, caller: Caller, request: requests.Record
) -> replies.RecordPage:
    """The cursor holds all that the next page needs, so any node can serve it."""
    race = await services.visits.open_match(caller, request.match)
    head, check = EMPTY, ""
    if request.cursor:
        length, mark, check = request.cursor.split(".")
        head = Head(int(length), int(mark))
    page = await MATCH_LOG.read_page(services.store, race.info.match, head)
    if page is None or not page.entries:
        raise Refusal(
            "bad_request", "bad_cursor", "that cursor is not of this match: start without one"
        )
    events = [event async for event in MATCH_LOG.decode_page(page)]
    seen = sight(await services.visits.visit(caller, request.match), caller, caller.clock())
    text = ""
    for event in events_in_sight(race, events, seen):
        await take_turn()
        lines, check = write_record([event], check)
        text += lines
        if isinstance(event, Finished):
            return replies.RecordPage(text, None)
    return replies.RecordPage(text, "{}.{}.{}".format(*page.head, check))


@routes.handles(requests.Review, searches=True)
async def review(
    services: PartyServices, caller: Caller, request: requests.Review
) -> replies.Reviewed:
    reviews, own = services.solver.reviews, caller.player
    try:
        race = await services.visits.open_match(caller, request.match)
    except Refusal as refusal:
        if refusal.key != "sealed" or not request.early:
            raise
        race = await ask_match(services.matches, caller, request.match)
        if not has_sealed_review(race, own) or request.player not in (None, own):
            raise
        return replies.Reviewed(await reviews.sealed(race, own))
    return replies.Reviewed(
        await reviews.of(race, request.player, lambda: caller.gone, caller.player)
    )


@routes.handles(Challenge, only_reads=True)
async def challenge(services: PartyServices, caller: Caller, request: Challenge) -> ChallengeBoard:
    race = await services.visits.open_match(caller, request.match, to_all=True)
    # A race against its ghosts is the current match of a party that the player has been to.
    parties = services.visits.recent_parties(caller.player, _PARTIES_LOOKED_THROUGH)
    codes = [party.match async for party in parties if party.match and not party.closed]
    current = [x for code in codes if (x := await services.matches.find_readable(code))]
    indexes = await services.queries.indexes()
    return await challenge_board(
        indexes, race, caller.player, request.offset, request.limit, current
    )
