"""The request for a challenge's ranking."""

from race_server.club.challenges import challenge_board
from race_server.handlers.context import RequestContext
from race_server.handlers.creating import open_match
from race_server.handlers.routes import handles
from race_server.protocol.challenges import Challenge, ChallengeBoard


@handles(Challenge)
async def challenge(context: RequestContext, request: Challenge) -> ChallengeBoard:
    race = await open_match(context, request.match)
    indexes = await context.node.queries.indexes()
    return await challenge_board(indexes, race, context.player, request.offset, request.limit)
