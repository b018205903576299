"""Requests about the daily board, ratings and profiles."""

from msgspec.structs import replace

from engine.refusal import Refusal
from race_server.club import boards, profiles
from race_server.club.days import day_of, read_day
from race_server.club.results import result_of
from race_server.club.services import ClubServices
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.protocol import club_replies as replies
from race_server.protocol import club_requests as requests
from race_server.protocol.base import Reply
from race_server.protocol.identity import is_player_id

routes = Routes[ClubServices]()


@routes.handles(requests.Daily, only_reads=True)
async def daily_board(
    services: ClubServices, caller: Caller, request: requests.Daily
) -> replies.Daily:
    now = caller.clock()
    day = day_of(now) if request.day is None else read_day(request.day)
    if not 0 <= day <= day_of(now):
        raise Refusal("bad_request", "future_day", "there is no daily deal for that day yet")
    indexes, seed = await services.queries.indexes(), await services.daily.stored_seed(day)
    board = await boards.daily_board(indexes, day, seed, caller.player, _paging(request), now)
    if not (board.played or board.open):
        board.attempt = await services.daily.counting_attempt(caller.player, day)
    return board


@routes.handles(requests.Archive, only_reads=True)
async def archive(
    services: ClubServices, caller: Caller, request: requests.Archive
) -> replies.Archive:
    return await boards.archive(await services.queries.indexes(), _paging(request), caller.clock())


@routes.handles(requests.Result, only_reads=True)
async def result(
    services: ClubServices, caller: Caller, request: requests.Result
) -> replies.Result:
    race = await ask_match(services.matches, caller, request.match)
    if not race.info.finish:
        raise Refusal("wrong_phase", "not_finished", "the race has not finished yet")
    counted = result_of(race)
    if counted is None:
        return replies.Result(rated=False, players=[])
    return await services.queries.rating_changes(counted, caller.player)


@routes.handles(requests.Leaderboard, only_reads=True)
async def leaderboard(
    services: ClubServices, caller: Caller, request: requests.Leaderboard
) -> replies.Leaderboard:
    return await boards.leaderboard(
        await services.queries.indexes(), caller.player, _paging(request)
    )


@routes.handles(requests.Profile, only_reads=True)
async def profile(
    services: ClubServices, caller: Caller, request: requests.Profile
) -> replies.Profile:
    player = _player(caller, request.player)
    indexes = await services.queries.indexes()
    found = await profiles.profile(indexes, player, caller.player, services.clock())
    if not found.name and player != caller.player:
        # The id of a linked device that never raced by itself leads to the player that it is.
        player = await services.current_player(player)
        found = await profiles.profile(indexes, player, caller.player, services.clock())
    if player == caller.player:
        return replace(found, name=found.name or caller.name)
    if not found.name:
        raise Refusal("not_found", "unknown_player", "no such player has finished a race here")
    return found


@routes.handles(requests.History, only_reads=True)
async def history(
    services: ClubServices, caller: Caller, request: requests.History
) -> replies.History:
    player = _player(caller, request.player)
    return await profiles.history(
        await services.queries.indexes(), player, caller.player, _paging(request)
    )


def _paging(request: requests.Paged[Reply]) -> boards.Paging:
    return boards.Paging(request.offset, request.limit)


def _player(caller: Caller, text: str | None) -> str:
    """The player asked about. An id goes into the name of an index, so it is checked."""
    if text is not None and not is_player_id(text.lower()):
        raise Refusal("not_found", "bad_player_id", "that is not a player's id")
    return caller.player if text is None else text.lower()
