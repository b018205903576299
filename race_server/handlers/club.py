"""Requests about the daily board, series, ratings, quick races and profiles."""

import re
from copy import copy
from functools import partial

from msgspec.structs import replace

from engine.party import Party
from engine.party.table import add_up
from engine.race import Refusal
from race_server.club import boards, profiles
from race_server.club.days import day_of, read_day
from race_server.club.points import scores_of, team_table
from race_server.club.results import result_of
from race_server.handlers.context import RequestContext, checked_code
from race_server.handlers.routes import handles
from race_server.handlers.visiting import invited_to
from race_server.modes import daily, quick, series
from race_server.modes.node import Node
from race_server.protocol import club_replies as replies
from race_server.protocol import club_requests as requests
from race_server.protocol.base import Reply
from race_server.support.pacing import take_turn


@handles(requests.Daily)
async def daily_board(context: RequestContext, request: requests.Daily) -> replies.Daily:
    node, now = context.node, context.node.clock()
    day = day_of(now) if request.day is None else read_day(request.day)
    if not 0 <= day <= day_of(now):
        raise Refusal("bad_request", "there is no daily deal for that day yet")
    indexes, seed = await node.queries.indexes(), await daily.stored_seed(node, day)
    return await boards.daily_board(indexes, day, seed, context.player, _paging(request), now)


@handles(requests.Archive)
async def archive(context: RequestContext, request: requests.Archive) -> replies.Archive:
    return await boards.archive(
        await context.node.queries.indexes(), _paging(request), context.node.clock()
    )


@handles(requests.Series)
async def series_table(context: RequestContext, request: requests.Series) -> replies.Series:
    party = await invited_to(context, request.series, "series")
    return await series_state(context.node, party, checked_code(request.series))


async def series_state(node: Node, party: Party, code: str) -> replies.Series:
    if party.founded.rounds is None:
        raise Refusal("not_found", f"there is no series {code} on this server")
    # A copy, since a reply gets its request's id.
    return copy(await node.series_tables.get(code, partial(_series_state, node, party, code)))


async def _series_state(node: Node, party: Party, code: str) -> replies.Series:
    now = await series.standing(node, party, code)
    scores = []
    for played in now.played:
        scores.append(scores_of(played))
        await take_turn()
    rows = [replies.SeriesRow(*row) for row in add_up(scores)]
    careers = await (await node.queries.indexes()).careers([row.player for row in rows])
    rows = [replace(row, name=careers[row.player].name or row.name) for row in rows]
    return replies.Series(
        series=code,
        rounds=now.rounds,
        played=len(now.played),
        match=now.latest.table.match if now.latest else None,
        phase=now.latest.table.phase if now.latest else "finished",
        finished=now.finished,
        matches=[result.match for result in now.played],
        table=rows,
        winners=[row.player for row in rows if now.finished and row.place == 1 and row.points],
        teams=team_table(scores),
    )


@handles(requests.Result)
async def result(context: RequestContext, request: requests.Result) -> replies.Result:
    race = await context.ask(request.match)
    if not race.table.finish:
        raise Refusal("wrong_phase", "the race has not finished yet")
    counted = result_of(race)
    if counted is None:
        return replies.Result(rated=False, players=[])
    return await context.node.queries.rating_changes(counted)


@handles(requests.Leaderboard)
async def leaderboard(
    context: RequestContext, request: requests.Leaderboard
) -> replies.Leaderboard:
    return await boards.leaderboard(
        await context.node.queries.indexes(), context.player, _paging(request)
    )


@handles(requests.Quick)
async def quick_race(context: RequestContext, _: requests.Quick) -> replies.Pairing:
    pairing = await quick.pair(context.node, context.player, context.spend_on_new_match)
    context.paired_into = pairing.match
    return replies.Pairing(
        match=pairing.match, offer_bot_after=quick.OFFER_BOT_AFTER, bot_level=pairing.bot_level
    )


@handles(requests.Profile)
async def profile(context: RequestContext, request: requests.Profile) -> replies.Profile:
    node, player = context.node, _player(context, request.player)
    indexes = await node.queries.indexes()
    found = await profiles.profile(indexes, player, context.player, node.clock())
    if not found.name and player != context.player:
        # The id of a linked device that never raced by itself leads to the player that it is.
        player = (await node.identities.look_up(player)).player
        found = await profiles.profile(indexes, player, context.player, node.clock())
    if player == context.player:
        return replace(found, name=found.name or context.name)
    if not found.name:
        raise Refusal("not_found", "no such player has finished a race here")
    return found


@handles(requests.History)
async def history(context: RequestContext, request: requests.History) -> replies.History:
    player = _player(context, request.player)
    return await profiles.history(
        await context.node.queries.indexes(), player, context.player, _paging(request)
    )


def _paging(request: requests.Paged[Reply]) -> boards.Paging:
    return boards.Paging(request.offset, request.limit)


def _player(context: RequestContext, text: str | None) -> str:
    """The player asked about. An id goes into the name of an index, so it is checked."""
    if text is not None and not re.fullmatch(r"[a-z2-7]{20}", text.lower()):
        raise Refusal("not_found", "that is not a player's id")
    return context.player if text is None else text.lower()
