"""A game alone, from its deal to its result."""

import asyncio
from functools import partial

from clients.cli.tui.app import Flow, SkippyApp
from clients.cli.tui.flows.entering import race_recorded
from clients.cli.tui.flows.looking_back import look_back
from clients.cli.tui.replay.recording import Recording
from clients.cli.tui.solo.game import SoloGame, winnable_deal
from clients.cli.tui.solo.pages import Solo, SoloOutcome, SoloResult
from clients.cli.tui.solo.saved_games import SavedGames
from clients.cli.tui.ui.notices import Notice, Waiting
from engine.game import deal
from engine.race import Run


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
        if outcome == "replay" and await look_back(app, Recording(race)):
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
