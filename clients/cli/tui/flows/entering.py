"""The ways through the pages. Bind a flow's other arguments with `functools.partial`."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

from clients.cli.tui.app import Flow, SkippyApp
from clients.cli.tui.flows.attending import attend
from clients.cli.tui.flows.looking_back import fetch_race, look_back
from clients.cli.tui.solo.game import SoloGame, winnable_deal
from clients.cli.tui.solo.pages import Solo, SoloOutcome, SoloResult
from clients.cli.tui.solo.saved_games import SavedGames
from clients.cli.tui.ui.notices import Notice, Waiting
from clients.sdk import Link, SkippyError
from engine.game import deal
from engine.race import Race, RaceLimits, Run, ranked


async def play(app: SkippyApp, seed: str | None = None, *, new: bool = False) -> Flow | None:
    """A game alone: the unfinished one on this seed, or the last unfinished one, or a new one."""
    saves = SavedGames()
    game = saves.resume(seed) if seed or not new else None
    for problem in saves.problems:
        if not await app.show(Notice(problem)):
            return None
    if game is None or new:
        await app.display_page(Waiting("Dealing…"))
        game = SoloGame(Run.start(deal(seed) if seed else await asyncio.to_thread(winnable_deal)))
    outcome = await _play_and_save(app, game, saves)
    if outcome is None:
        return None
    saves.forget(game.run.deal.seed)
    race = game.as_race(app.session.identity().name)
    while outcome in ("over", "replay"):
        if outcome == "replay" and await look_back(app, race):
            return partial(race_recorded, race=race)
        outcome = await app.show(SoloResult(game))
    if outcome == "ghosts":
        return partial(race_recorded, race=race)
    if outcome == "again":
        return partial(play, seed=game.run.deal.seed)
    return partial(play, new=True) if outcome else None


async def _play_and_save(app: SkippyApp, game: SoloGame, saves: SavedGames) -> SoloOutcome | None:
    page = Solo(game, app.session, saves)
    outcome = None
    try:
        outcome = await app.show(page)
    finally:
        game.keep_time(False)
        resumable = await page.save() and outcome is None
        app.farewell = "Your game is saved: skippy play resumes it." if resumable else ""
    return outcome


async def race(app: SkippyApp, settings: Mapping[str, Any], *, start: bool = False) -> None:
    """Create a race and join it."""
    await app.display_page(Waiting("Setting up the race…"))
    async with app.session.connect() as client:
        seat = await client.join(await client.create(**settings))
        if start:
            await seat.start()
        await attend(app, seat)


async def race_recorded(app: SkippyApp, race: Race) -> None:
    """Race the players of a game that no server has: the server keeps it first."""
    await app.display_page(Waiting("Setting up the race…"))
    runs = [
        {"name": seat.who.name, "steps": seat.run.steps()}
        for seat in ranked(race)[: RaceLimits().scripted_players]
    ]
    async with app.session.connect() as client:
        kept = await client.keep(race.table.deal.seed, runs, race.table.settings.goal)
        await attend(app, await client.join(await client.create(ghosts=kept)))


async def join(app: SkippyApp, link: Link) -> None:
    """Take a seat, take it back, take up a challenge, or see the results of a finished race."""
    await app.display_page(Waiting("Joining…"))
    async with app.session.connect(link.server) as client:
        code = await client.create(ghosts=link.code) if link.challenge else link.code
        seen = await client.look(code)
        enter = client.watch if seen.phase == "finished" and not seen.seated else client.join
        await attend(app, await enter(code))


async def watch(app: SkippyApp, link: Link) -> None:
    await app.display_page(Waiting("Connecting…"))
    async with app.session.connect(link.server) as client:
        seen = await client.look(link.code)
        if any(row.player == client.player and row.status == "racing" for row in seen.players):
            raise SkippyError(
                "you are racing in this match: take your seat with skippy join, "
                "or watch as someone else with --profile NAME"
            )
        await attend(app, await client.watch(link.code))


async def replay(app: SkippyApp, source: Link | Race) -> Flow | None:
    if isinstance(source, Race):
        return partial(race_recorded, race=source) if await look_back(app, source) else None
    await app.display_page(Waiting("Fetching the match…"))
    async with app.session.connect(source.server) as client:
        race = await fetch_race(client, source.code)
    wants_ghosts = await look_back(app, race, client.player)
    return partial(join, link=source._replace(challenge=True)) if wants_ghosts else None
