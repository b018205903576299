"""The daily board, series, ratings, quick races and profiles."""

import re

from engine.race import Refusal
from race_server.gateway.caller import Caller, checked_code
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message
from race_server.protocol import club_requests as requests
from race_server.records.club import boards, profiles
from race_server.records.club.days import day_of, read_day
from race_server.records.club.entries import result_of
from race_server.records.club.series import table
from race_server.rooms import daily, quick, series


@handles(requests.Daily)
async def daily_board(caller: Caller, request: requests.Daily) -> Message:
    node, now = caller.node, caller.node.clock()
    day = day_of(now) if request.day is None else read_day(request.day)
    if not 0 <= day <= day_of(now):
        raise Refusal("bad_request", "there is no daily deal for that day yet")
    board = await boards.daily_board(await node.club(), day, caller.player, _paging(request), now)
    return {**board, "seed": await daily.stored_seed(node, day) if board["open"] else None}


@handles(requests.Archive)
async def archive(caller: Caller, request: requests.Archive) -> Message:
    return await boards.archive(await caller.node.club(), _paging(request), caller.node.clock())


@handles(requests.Series)
async def series_table(caller: Caller, request: requests.Series) -> Message:
    caller.require_few_wrong_codes()
    now = await series.standing(caller.node, checked_code(request.series))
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
async def next_round(caller: Caller, request: requests.NextRound) -> Message:
    caller.require_few_wrong_codes()
    race = await series.next_round(caller.node, checked_code(request.series))
    return {"match": race.table.match}


@handles(requests.Result)
async def result(caller: Caller, request: requests.Result) -> Message:
    race = await caller.ask(request.match)
    if not race.table.finish:
        raise Refusal("wrong_phase", "the race has not finished yet")
    counted = result_of(race)
    if counted is None:
        return {"rated": False, "players": []}
    (ratings,) = await caller.node.ledger.add([counted])
    unrated, fields = (None, None, True), ("rating", "change", "provisional")
    players = [
        {"player": each.player, "too_fast": each.too_fast}
        | dict(zip(fields, ratings.get(each.player, unrated), strict=True))
        for each in counted.placings
        if not each.scripted
    ]
    return {"rated": bool(ratings), "players": players}


@handles(requests.Leaderboard)
async def leaderboard(caller: Caller, request: requests.Leaderboard) -> Message:
    return await boards.leaderboard(await caller.node.club(), caller.player, _paging(request))


@handles(requests.Quick)
async def quick_race(caller: Caller, _: requests.Quick) -> Message:
    pairing = await quick.pair(caller.node, caller.player)
    return {**pairing._asdict(), "offer_bot_after": quick.OFFER_BOT_AFTER}


@handles(requests.Profile)
async def profile(caller: Caller, request: requests.Profile) -> Message:
    node, player = caller.node, _player(caller, request.player)
    found = await profiles.profile(await node.club(), player, caller.player, node.clock())
    if player == caller.player:
        return {**found, "name": found["name"] or caller.name}
    if not found["name"]:
        raise Refusal("not_found", "no such player has finished a race here")
    return found


@handles(requests.History)
async def history(caller: Caller, request: requests.History) -> Message:
    player = _player(caller, request.player)
    return await profiles.history(await caller.node.club(), player, caller.player, _paging(request))


def _paging(request: requests.Paged) -> boards.Paging:
    return boards.Paging(request.offset, request.limit)


def _player(caller: Caller, text: str | None) -> str:
    """An id goes into the name of an index, so nothing else may pass for one."""
    if text is not None and not re.fullmatch(r"[a-z2-7]{20}", text.lower()):
        raise Refusal("not_found", "that is not a player's id")
    return caller.player if text is None else text.lower()
