"""Playing a game alone while it is saved, and practising from any position."""

from clients.cli.screens.app import SkippyApp
from clients.cli.screens.offline.game import Practice, SoloGame
from clients.cli.screens.offline.pages import Solo, SoloOutcome
from clients.cli.screens.offline.saved_games import SavedGames
from clients.cli.screens.ui.notices import Notice
from engine.race import Run


async def play_and_save(app: SkippyApp, game: SoloGame, saves: SavedGames) -> SoloOutcome | None:
    """Play until the game is won or left. However that happens, it is saved."""
    page = Solo(game, app.session, saves)
    outcome = None
    try:
        outcome = await app.show(page)
    finally:
        game.keep_time(False)
        game.stopped = outcome == "over" and not game.won
        resumable = await page.save() and outcome is None and not game.practice
        app.farewell = "Your game is saved: skippy play resumes it." if resumable else ""
    return outcome


async def practise(app: SkippyApp, start: Run, goal: int, name: str) -> None:
    """Open a practice board where `start`, a part of the game of `name`, ends."""
    game = SoloGame(start, goal=goal, practice=Practice(name, start.n, start.moves))
    if game.won:
        await app.show(Notice("That game is already won here: go back a little."))
        return
    while await play_and_save(app, game, SavedGames()) == "again":
        game = game.again()
    if game.won:
        await app.show(Notice("★  Won from there  ★"))
