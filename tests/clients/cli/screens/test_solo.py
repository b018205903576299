import json
import shutil
from pathlib import Path

import pytest

from clients.cli.screens.offline.game import SoloGame
from clients.cli.screens.offline.saved_games import SavedGames
from engine.game import DRAW, Move, best_move, commitment, deal
from engine.game.moves import FOUNDATIONS
from engine.race import Run
from tests.conformance import SEED, WIN
from tests.support.boards import careless_line
from tests.support.terminal import keys_for, terminal, until_the_finish

PLAY = "play", "--seed", SEED
DEAL = deal(SEED)
FORMAT_1 = Path(__file__).parents[3] / "data" / "formats" / "v1" / "saved-game.json"


def save(seed=SEED, line=(DRAW,)):
    game = SoloGame(Run.start(deal(seed)))
    for move in line:
        game.play([move])
    saves = SavedGames()
    saves.save(game)
    return max(saves.folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)


async def test_a_whole_game_typed_at_once_is_won_and_can_be_replayed():
    async with terminal(*PLAY, "--no-autoplay") as t:
        await t.sees("home 1/104")
        t.press(*keys_for(*until_the_finish(SEED, WIN)))
        await t.sees("You won", "par ", "p replay")
        assert SavedGames().resume() is None
        await t.do("p", sees="←→ step")
        await t.do("end", sees="home 104/104")
        await t.do("q", sees="a again")
        await t.do("a", sees="home 1/104")


async def test_destinations_light_up_and_a_refusal_is_explained():
    async with terminal(*PLAY) as t:
        await t.sees("space draw")
        await t.do("A", sees="can go to")
        assert all(lit in t.text for lit in ("[a]", ">w<", ">x<", ">y<", ">z<"))
        assert t.text.count("<") == len(DEAL.board.targets("t1"))
        await t.do("v", sees="Only a draw puts a card on the waste.")
        assert t.board == DEAL.board and "<" not in t.text


async def test_an_undone_draw_is_hidden_again():
    async with terminal(*PLAY, "--no-autoplay") as t:
        await t.sees(" 39 ")
        upper = t.lines[1:5]
        await t.do("space", sees=" 38 ")
        await t.do("u", "v", sees="There is no card there to move.")
        assert (t.board, t.lines[1:5]) == (DEAL.board, upper)


@pytest.mark.parametrize("size", [(80, 24), (170, 50)])
async def test_the_mouse_plays_drags_and_picks_up(size):
    async with terminal(*PLAY, "--no-autoplay", size=size) as t:
        await t.sees("space draw")
        t.click("t1")
        t.drag("t2", "c4")
        t.click("t3", button=3)
        t.click("c3")
        t.click("s")
        await t.sees("4 moves")
        line = best_move(DEAL.board, "t1"), Move("t2", "c4"), Move("t3", "c3"), DRAW
        assert t.board == DEAL.play_all(DEAL.board, line)
        t.click_on("undo")
        await t.until(lambda: t.board.stock == 39)


async def test_a_hint_is_shown_and_then_played():
    async with terminal(*PLAY, "--no-autoplay") as t:
        await t.sees("t hint")
        await t.do("t", sees="Hint: ")
        assert t.board == DEAL.board and "<" in t.text
        await t.do("t", sees="1 move")


async def test_only_a_proven_dead_end_gets_the_stuck_notice():
    dealt = deal("example-7")
    line = careless_line(dealt)
    save(dealt.seed, line)
    async with terminal("play") as t:
        await t.sees("Stuck")
        t.press(*"u" * (len(line) - 4))
        await t.sees(" 39 ")
        assert "Stuck" not in t.text


@pytest.mark.parametrize("leave", ["q", "ctrl+c"])
async def test_a_game_is_resumed_as_it_was_left(leave):
    home = next(place for place in FOUNDATIONS if DEAL.board.pile(place))
    async with terminal(*PLAY) as t:
        await t.sees("space draw")
        await t.do(*keys_for(f"{home}-c1"), sees="2 moves")
        board = t.board
        t.press(leave)
        await t.closes()
        assert "saved" in t.app.farewell
    async with terminal("play") as t:
        await t.sees("as you left it", f"base {DEAL.board.base}", "home 1/104")
        assert t.board == board
        await t.do("B", "z", sees="3 moves")
        assert t.board.top("c1") == board.top("c1")


async def test_a_game_saved_in_format_1_is_resumed(home):
    (home / "games").mkdir(parents=True)
    shutil.copy(FORMAT_1, home / "games" / f"{commitment('friday')[:12]}.json")
    async with terminal("play") as t:
        await t.sees("as you left it", "friday", "base 4", "home 1/104", "5 moves")
        assert (t.board.stock, t.board.top("c1")) == (37, "4S")
        await t.do("u", "u", "u", sees=" 39 ")


def test_starting_one_game_keeps_another():
    save("first")
    save("second")
    assert SavedGames().resume("first").run.n == 1


def test_two_windows_on_one_game_lose_no_move():
    save()
    (busy, ahead), (idle, behind) = ((x, x.resume()) for x in (SavedGames(), SavedGames()))

    def lengths():
        return sorted(game.run.n for game in SavedGames().all())

    ahead.play([DRAW])
    ahead.play([DRAW])
    busy.save(ahead)
    idle.save(behind)
    assert lengths() == [3]
    ahead.stopped = True
    busy.save(ahead)
    idle.save(behind)
    assert lengths() == [3] and SavedGames().resume() is None
    behind.undo()
    idle.save(behind)
    idle.save(behind)
    assert lengths() == [2, 3]


async def test_restarted_and_finished_games_are_listed():
    save()
    async with terminal(*PLAY, "--no-autoplay") as t:
        await t.sees("as you left it")
        await t.do("r", sees="This game is kept")
        await t.do("1", sees="0 moves")
        await t.do("space", "r", sees="This game is kept")
        await t.do("3", sees="g race the replay")
    async with terminal() as t:
        await t.sees("My games")
        await t.do("g", sees="1 of 2")
        await t.do("down", "x", sees="Delete this game?")
        await t.do("y", sees="Your games")
        await t.until(lambda: len(SavedGames().all()) == 1 and "stopped" in t.text)
        await t.do("enter", sees="p replay")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: "",
        lambda text: "[]",
        lambda text: text.replace("s-w", "w-s"),
    ],
)
def test_a_damaged_save_is_reported_and_kept(damage):
    path = save()
    path.write_text(damaged := damage(path.read_text()))
    saves = SavedGames()
    assert saves.resume() is None
    (problem,) = saves.problems
    assert "damaged" in problem
    assert Path(problem.splitlines()[-1]).read_text() == damaged


async def test_a_newer_save_is_reported_and_never_written_over():
    path = save()
    path.write_text(newer := json.dumps({"version": 2, "rules": 1}))
    async with terminal(*PLAY) as t:
        await t.sees("newer Skippy Race")
        await t.do("enter", sees="0 moves")
        t.press("space", "q")
        await t.closes()
    assert path.read_text() == newer
    assert SavedGames().resume(SEED).board.stock == 38


async def test_a_game_that_cannot_be_saved_says_so_and_goes_on(home):
    home.mkdir()
    (home / "games").write_text("in the way")
    async with terminal(*PLAY) as t:
        await t.sees("space draw")
        await t.do("space", sees="can't be saved")
        await t.do("space", sees=" 37 ")


def test_the_clock_stops_while_the_player_is_away():
    now = [0]
    game = SoloGame(Run.start(DEAL), 500, clock=lambda: now[0])
    for running in (True, False, True):
        game.keep_time(running)
        now[0] += 2
    assert game.elapsed == 4500


async def test_a_small_window_gets_a_message_and_loses_nothing():
    async with terminal(*PLAY, "--no-autoplay") as t:
        await t.sees("space draw")
        await t.do("space", sees="1 move")
        await t.pilot.resize_terminal(40, 8)
        await t.sees("40x8")
        await t.do("space", sees="40x8")
        await t.pilot.resize_terminal(80, 24)
        await t.sees("1 move", " 38 ")


async def test_help_gives_the_rules_and_keys_on_one_screen():
    async with terminal(*PLAY) as t:
        await t.sees("space draw", "? help")
        t.press("?")
        await t.sees("Rules", "base rank", "shift+key", "autoplay", "quit")
        await t.do("a", "escape", "space", sees=" 38 ")
        assert t.board.pile("t1") == DEAL.board.pile("t1")


async def test_ascii_is_all_ascii_with_four_suits():
    async with terminal(*PLAY, "--ascii") as t:
        await t.sees("space draw")
        assert t.text.isascii()
        assert all(DEAL.board.base + suit in t.lines[2] for suit in "CDHS")
        await t.do("?", sees="Rules")
        assert t.text.isascii()


async def test_no_color_uses_no_colour_and_four_shapes(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with terminal(*PLAY) as t:
        await t.sees("♣", "♢", "♡", "♠")
        await t.do("A", sees=">w<")
        styles = [segment.style for strip in t.strips for segment in strip if segment.style]
        colours = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
        assert all(colour.is_default for colour in colours)
        assert any(style.reverse for style in styles)
