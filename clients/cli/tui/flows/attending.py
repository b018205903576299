"""Staying with a match from its lobby to its results, and on into its rematches."""

import asyncio
import contextlib

from clients.cli.tui.app import SkippyApp
from clients.cli.tui.flows.looking_back import fetch_race, look_back
from clients.cli.tui.match.lobby import Countdown, Lobby
from clients.cli.tui.match.page import MatchOutcome, stage_of
from clients.cli.tui.match.racing import Racing
from clients.cli.tui.match.results import Results
from clients.cli.tui.match.watching import Watching
from clients.cli.tui.ui.notices import Notice
from clients.cli.tui.ui.words import sentence
from clients.sdk import Seat, SkippyError, Spectator

Attended = Seat | Spectator

_SECONDS_TO_LEAVE = 2
_REPLACED = """\
Your seat was taken over in another window. Enter takes it back.

For two players on one computer, give each a profile:
skippy join LINK --profile NAME"""


async def attend(app: SkippyApp, match: Attended) -> None:
    # A rematch that began before we came is no reason to hurry past these results.
    come_along = not match.next_match
    try:
        while outcome := await _show_stage(app, match, come_along):
            try:
                following = await _act(app, match, outcome)
            except SkippyError as error:
                come_along = False
                await app.show(Notice(sentence(str(error))))
                continue
            if following is not match:
                await _leave(match)
                match, come_along = following, not following.next_match
    finally:
        seat_kept = stage_of(match) in ("countdown", "racing") and isinstance(match, Seat)
        about = "Your seat is kept: skippy join" if seat_kept else "The race:"
        app.farewell = f"{about} {match.link}"
    if match.phase == "lobby":
        await _leave(match)


async def _show_stage(app: SkippyApp, match: Attended, come_along: bool) -> MatchOutcome | None:
    stage = stage_of(match)
    if match.closed:
        if match.closed.code != "replaced":
            raise match.closed
        if not await app.show(Notice(_REPLACED)):
            return None
        await match.client.join(match.code)
        return "next stage"
    if stage == "lobby":
        return await app.show(Lobby(match, own_server=bool(app.session.hosted)))
    if stage == "countdown":
        return await app.show(Countdown(match))
    if stage == "results":
        return await app.show(Results(match, come_along=come_along))
    if isinstance(match, Spectator):
        return await app.show(Watching(match, match))
    if stage == "racing":
        return await app.show(Racing(match, app.session))
    return await app.show(Watching(match, await match.client.watch(match.code)))


async def _act(app: SkippyApp, match: Attended, outcome: MatchOutcome) -> Attended:
    """Do what was asked for on the results page, and give the match to be in after that."""
    client = match.client
    if outcome == "rematch" and match.next_match:
        enter = client.join if isinstance(match, Seat) else client.watch
        return await enter(match.next_match)
    if outcome == "ghosts" or (outcome == "replay" and await _replay(app, match)):
        return await client.join(await client.create(ghosts=match.code))
    return match


async def _replay(app: SkippyApp, match: Attended) -> bool:
    earlier = match.next_match

    def notice() -> str:
        return "A rematch is waiting: q goes there" if match.next_match != earlier else ""

    race = await fetch_race(match.client, match.code)
    return await look_back(app, race, match.client.player, notice)


async def _leave(match: Attended) -> None:
    """A courtesy that is not worth waiting for: the server also copes with those who vanish."""
    with contextlib.suppress(SkippyError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            if not match.closed:
                await match.leave()
