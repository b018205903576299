"""The ways into a match: creating it, joining it, watching it and replaying it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from clients.cli.tui.app import Flow, SkippyApp
from clients.cli.tui.club.challenge import Ranking
from clients.cli.tui.flows.attending import attend, start_race
from clients.cli.tui.flows.looking_back import fetch_recording, look_back
from clients.cli.tui.replay.recording import Moment, Recording
from clients.cli.tui.ui.listing import BATCH, Rows
from clients.cli.tui.ui.notices import Notice, Waiting
from clients.sdk import Client, Link, Match, Refused, SkippyError
from clients.sdk.club_replies import ChallengeBoard, ChallengeRow
from engine.race import Race, RaceLimits, ranked

_LOCKED = "The host has locked this race. Enter watches it."
_START = Moment()


async def race(app: SkippyApp, settings: Mapping[str, Any], *, start: bool = False) -> None:
    """Create a race or a series, and join it."""
    await app.display_page(Waiting("Setting up the race…"))
    async with app.session.connect() as client:
        if start:
            await attend(app, await start_race(client, **settings))
        else:
            await attend(app, await client.join(await client.create(**settings)))


async def quick_race(app: SkippyApp) -> None:
    await app.display_page(Waiting("Looking for a race…"))
    async with app.session.connect() as client:
        pairing = await client.club.quick()
        await attend(app, await client.join(pairing.match), pairing=pairing)


async def race_recorded(app: SkippyApp, race: Race, *, own: bool = False) -> None:
    """Race the players of a game that no server has: the server keeps it first.

    It goes on the player's profile only if it is their `own`.
    """
    await app.display_page(Waiting("Setting up the race…"))
    runs = [
        {"name": seat.who.name, "steps": seat.run.steps()}
        for seat in ranked(race)[: RaceLimits().scripted_players]
        if seat.run.moves
    ]
    async with app.session.connect() as client:
        kept = await client.keep(race.table.deal.seed, runs, race.table.settings.goal, own=own)
        await attend(app, await client.join(await client.create(ghosts=kept)))


async def join(app: SkippyApp, link: Link) -> None:
    """Take a seat, take it back, take up a challenge, or see the results of a finished race."""
    await app.display_page(Waiting("Joining…"))
    async with app.session.connect(link.server) as client:
        if link.challenge:
            board = await client.club.challenge(link.code, limit=BATCH)
            untaken = board.total and all(row.original for row in board.rows)
            if not (untaken or await _wants_to_race(app, client, board)):
                return
            link = client.link(await client.create(ghosts=link.code))
        seen = await _look(client, link)
        shut_out = seen.locked and not seen.is_host
        if seen.seated or not (shut_out or seen.phase == "finished"):
            await attend(app, await client.join(seen.code))
        elif seen.phase == "finished" or await app.show(Notice(_LOCKED)):
            await attend(app, await client.watch(seen.code), racer=True)


async def _wants_to_race(app: SkippyApp, client: Client, board: ChallengeBoard) -> bool:
    """Show a challenge's ranking."""

    async def fetch(offset: int, limit: int) -> tuple[Sequence[ChallengeRow], int]:
        more = await client.club.challenge(board.match, offset, limit)
        return more.rows, more.total

    return await app.show(Ranking(board, Rows(board.rows, board.total, fetch))) == "race"


async def watch(app: SkippyApp, link: Link) -> None:
    await app.display_page(Waiting("Connecting…"))
    async with app.session.connect(link.server) as client:
        seen = await _look(client, link)
        if any(row.player == client.player and row.status == "racing" for row in seen.players):
            raise SkippyError(
                "you are racing in this match: take your seat with skippy join, "
                "or watch as someone else with --profile NAME"
            )
        await attend(app, await client.watch(seen.code))


async def _look(client: Client, link: Link) -> Match:
    """The match of a link, or the latest round of its series. A bare code can be either."""
    missing = None
    if not link.series:
        try:
            return await client.look(link.code)
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
            missing = refusal
    try:
        series = await client.club.series(link.code)
    except Refused as refusal:
        raise missing or refusal from None
    return await client.look(series.match or await client.club.next_round(link.code))


async def replay(app: SkippyApp, source: Link | Race, moment: Moment = _START) -> Flow | None:
    if isinstance(source, Race):
        wants_ghosts = await look_back(app, Recording(source))
        return partial(race_recorded, race=source) if wants_ghosts else None
    if source.series:
        raise SkippyError("that is a series: skippy watch shows its table and its latest round")
    await app.display_page(Waiting("Fetching the match…"))
    async with app.session.connect(source.server) as client:
        recording = await fetch_recording(client, source.code)
    wants_ghosts = await look_back(app, recording, moment.player or client.player, moment.at)
    return partial(join, link=source._replace(challenge=True)) if wants_ghosts else None
