"""What the terminal and the browser keep on a player's own device."""

import os
import shutil
from unittest.mock import patch

from clients.cli.profile.identity import choose_token, load_identity, token_for
from clients.cli.screens.offline.game import Practice, SoloGame
from clients.cli.screens.offline.saved_games import SavedGames
from engine.game import Move, deal
from engine.race import Run
from tests.conformance import SEED, WIN
from tests.support.browser import Visitor, chromium

_SERVERS = ("https://games.example", "http://127.0.0.1:8420")


def fill_terminal(home, first_profile):
    """A new profile, the first release's after it has met two servers, and three kinds of game."""
    with patch.dict(os.environ, SKIPPY_HOME=str(home)):
        load_identity(name="Ada")
        shutil.copy(first_profile, home / "profiles" / "veteran.json")
        for server, old in zip(_SERVERS, (False, True), strict=True):
            choose_token(server, "veteran", old=old)
        start = Run.from_steps(deal(SEED), [])
        under_way, stopped = SoloGame(start, 9000), SoloGame(start, 4000)
        practice = SoloGame(start, 6000, goal=26, practice=Practice("Bo", 1, 1))
        for game, moves in (under_way, 5), (stopped, 2), (practice, 3):
            for move in WIN[:moves]:
                game.play([Move.parse(move)])
        under_way.undo()
        under_way.hints, stopped.stopped = 2, True
        for game in (under_way, stopped, practice):
            SavedGames().save(game)


def read_terminal(home):
    with patch.dict(os.environ, SKIPPY_HOME=str(home)):
        games = sorted(SavedGames().all(), key=lambda game: game.elapsed)
        return {
            "profiles": {
                profile: [load_identity(profile).name, *(token_for(x, profile) for x in _SERVERS)]
                for profile in ("default", "veteran")
            },
            "games": [
                (x.board.to_json(), x.run.n, x.elapsed, x.hints, x.goal, x.practice, x.over)
                for x in games
            ],
        }


async def fill_browser(url):
    """The storage of a browser with a resigned game and one under way, and what it opens to."""
    async with chromium() as browser:
        visitor = await Visitor.open(browser)
        await visitor.become(url, "Ada")
        for seed in ("friday", SEED):
            await visitor.go(f"play?seed={seed}")
            await visitor.dealt()
            await visitor.click("s")
            await visitor.shows(deal(seed).play(deal(seed).board, Move.parse("s-w")))
            if seed != SEED:
                await visitor.resign()
        await visitor.go("static/icon.svg")
        storage = await visitor.page.evaluate("({...localStorage})")
        return {"storage": storage, "opens_to": await read_browser(visitor, storage)}


async def read_browser(visitor, storage):
    """Who a browser with this storage is, and the board of each game and of the one it resumes."""
    await visitor.page.evaluate(
        "items => { localStorage.clear(); Object.assign(localStorage, items) }", storage
    )
    games = sorted(key.rpartition(".")[2] for key in storage if key.startswith("skippy.game."))
    found = {}
    for path in ("play", *(f"play?game={game}" for game in games)):
        await visitor.go(path)
        await visitor.dealt()
        found[path] = await visitor.board()
    async with visitor.same_player() as client:
        found["identity"] = [client.player, client.name]
    return found
