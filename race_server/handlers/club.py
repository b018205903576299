"""The daily board, series, ratings, quick races and profiles."""

import re

from engine.race import Refusal
from race_server.club import boards, profiles
from race_server.club.days import day_of, read_day
from race_server.club.entries import result_of
from race_server.club.series import table
from race_server.handlers.context import RequestContext, checked_code
from race_server.handlers.routes import handles
from race_server.modes import daily, quick, series
from race_server.protocol import Message
from race_server.protocol import club_requests as requests
from race_server.protocol.base import Reply


@handles(requests.Daily)
async def daily_board(context: RequestContext, request: requests.Daily) -> Message:
    node, now = context.node, context.node.clock()
    day = day_of(now) if request.day is None else read_day(request.day)
    if not 0 <= day <= day_of(now):
        raise Refusal("bad_request", "there is no daily deal for that day yet")
    board = await boards.daily_board(await node.club(), day, context.player, _paging(request), now)
    return {**board, "seed": await daily.stored_seed(node, day) if board["open"] else None}


@handles(requests.Archive)
async def archive(context: RequestContext, request: requests.Archive) -> Message:
    return await boards.archive(await context.node.club(), _paging(request), context.node.clock())


@handles(requests.Series)
async def series_table(context: RequestContext, request: requests.Series) -> Message:
    context.require_few_wrong_codes()
    now = await series.standing(context.node, checked_code(request.series))
    rows = table(now.played)
    return {
        "series": now.series.code,
        "rounds": now.series.terms.rounds,
        "played": len(now.played),
        "match": now.latest.table.match if now.latest else None,
        "phase": now.latest.table.phase if now.latest else "finished",
        "finished": now.finished,
        "matches": [result.match for result in now.played],
        "table": rows,
        "winners": [row["player"] for row in rows if now.finished and row["place"] == 1],
    }


@handles(requests.NextRound)
async def next_round(context: RequestContext, request: requests.NextRound) -> Message:
    context.require_few_wrong_codes()
    race = await series.next_round(context.node, checked_code(request.series))
    return {"match": race.table.match}


@handles(requests.Result)
async def result(context: RequestContext, request: requests.Result) -> Message:
    race = await context.ask(request.match)
    if not race.table.finish:
        raise Refusal("wrong_phase", "the race has not finished yet")
    counted = result_of(race)
    if counted is None:
        return {"rated": False, "players": []}
    (ratings,) = await context.node.ledger.add([counted])
    unrated, fields = (None, None, True), ("rating", "change", "provisional")
    players = [
        {"player": each.player, "too_fast": each.too_fast}
        | dict(zip(fields, ratings.get(each.player, unrated), strict=True))
        for each in counted.placings
        if not each.scripted
    ]
    return {"rated": bool(ratings), "players": players}


@handles(requests.Leaderboard)
async def leaderboard(context: RequestContext, request: requests.Leaderboard) -> Message:
    return await boards.leaderboard(await context.node.club(), context.player, _paging(request))


@handles(requests.Quick)
async def quick_race(context: RequestContext, _: requests.Quick) -> Message:
    pairing = await quick.pair(context.node, context.player)
    return {**pairing._asdict(), "offer_bot_after": quick.OFFER_BOT_AFTER}


@handles(requests.Profile)
async def profile(context: RequestContext, request: requests.Profile) -> Message:
    node, player = context.node, _player(context, request.player)
    found = await profiles.profile(await node.club(), player, context.player, node.clock())
    if player == context.player:
        return {**found, "name": found["name"] or context.name}
    if not found["name"]:
        raise Refusal("not_found", "no such player has finished a race here")
    return found


@handles(requests.History)
async def history(context: RequestContext, request: requests.History) -> Message:
    player = _player(context, request.player)
    return await profiles.history(
        await context.node.club(), player, context.player, _paging(request)
    )


def _paging(request: requests.Paged[Reply]) -> boards.Paging:
    return boards.Paging(request.offset, request.limit)


def _player(context: RequestContext, text: str | None) -> str:
    """An id goes into the name of an index, so nothing else may pass for one."""
    if text is not None and not re.fullmatch(r"[a-z2-7]{20}", text.lower()):
        raise Refusal("not_found", "that is not a player's id")
    return context.player if text is None else text.lower()
