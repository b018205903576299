"""A game alone, from its deal to its result."""

import asyncio
from functools import partial

from clients.cli.screens.app import Flow, SkippyApp
from clients.cli.screens.joining.flows import race_recorded
from clients.cli.screens.offline.flows import play_and_save
from clients.cli.screens.offline.game import SoloGame, winnable_deal
from clients.cli.screens.offline.pages import SoloOutcome, SoloResult
from clients.cli.screens.offline.saved_games import SavedGames
from clients.cli.screens.replay.flows import show_replay
from clients.cli.screens.replay.recording import Recording
from clients.cli.screens.solo.game_list import GameList
from clients.cli.screens.ui.listing import Rows
from clients.cli.screens.ui.notices import Notice, Waiting
from engine.game import deal
from engine.race import Run


async def play(app: SkippyApp, seed: str | None = None, *, new: bool = False) -> Flow | None:
    """A game alone: the unfinished one on this seed, or the last unfinished one, or a new one."""
    saves = SavedGames()
    game = saves.resume(seed) if seed or not new else None
    if not await _report_problems(app, saves):
        return None
    if game is None or new:
        await app.display_page(Waiting("Dealing…"))
        game = SoloGame(Run.start(deal(seed) if seed else await asyncio.to_thread(winnable_deal)))
    return partial(_continue, game=game, saves=saves)


async def saved_games(app: SkippyApp) -> Flow | None:
    """The list of games, from which one is resumed, looked at again or deleted."""
    await app.display_page(Waiting("Reading your games…"))
    saves = SavedGames()
    rows = Rows(await asyncio.to_thread(saves.all))
    if not await _report_problems(app, saves):
        return None
    outcome = await app.show(GameList(rows))
    if outcome == "delete":
        saves.delete(rows.chosen)
        return saved_games
    return partial(_continue, game=rows.chosen, saves=saves) if outcome else None


async def _report_problems(app: SkippyApp, saves: SavedGames) -> bool:
    """Show each problem with the saved games. Returns False if the player backs out."""
    for problem in saves.problems:
        if not await app.show(Notice(problem)):
            return False
    return True


async def _continue(app: SkippyApp, game: SoloGame, saves: SavedGames) -> Flow | None:
    outcome: SoloOutcome | None = "over" if game.over else await play_and_save(app, game, saves)
    if outcome is None:
        return None
    race = game.as_race(app.session.identity().name)
    race_it = partial(race_recorded, race=race, own=not game.practice)
    while outcome in ("over", "replay"):
        if outcome == "replay" and await show_replay(app, Recording(race)):
            return race_it
        outcome = await app.show(SoloResult(game))
    if outcome == "ghosts":
        return race_it
    if outcome == "again":
        return partial(_continue, game=game.again(), saves=saves)
    return partial(play, new=True) if outcome else None
