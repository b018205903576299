import pytest

from clients.cli.screens.offline.saved_games import SavedGames
from engine.game import deal
from engine.race import read_record
from tests.conformance import SEED, WIN
from tests.support.boards import careless_line
from tests.support.club import finish
from tests.support.racing import board_after, play_line, start_race
from tests.support.terminal import terminal


@pytest.fixture
async def finished(club, clock):
    """Bo makes 20 moves and resigns. Ada makes 30, thinks for a minute, and wins."""
    ada, bo = await start_race(*await club.players("Ada", "Bo"))
    await play_line(bo, WIN[:20])
    await bo.resign()
    await play_line(ada, WIN[:30])
    clock.skip(60)
    await play_line(ada, WIN[30:])
    await ada.until(lambda: ada.phase == "finished")
    return ada


def shown_board(t):
    return t.app.screen.playback.frame.board


async def test_play_pause_step_seek_speed_and_switch(skippy, finished):
    t = await skippy("Cy", "replay", str(finished.link))
    await t.sees("playing 1x", "Ada  base", "30 moves")
    await t.do("space", sees="paused")
    await t.do("right", "right", "right", "left", sees="32 moves")
    assert shown_board(t) == board_after(32)
    await t.do("end", sees="home 104/104")
    await t.do("5", sees="30 moves")
    await t.do("down", sees="Bo  base")
    assert shown_board(t) == board_after(20)
    await t.do("up", *"+++++", "space", sees="32x")
    await t.sees("paused", "home 104/104")


async def test_a_moment_is_shared_by_its_link(skippy, finished):
    t = await skippy("Cy", "replay", finished.code)
    await t.sees("playing")
    await t.do("space", "5", "down", "i", sees="Copied")
    friend = await skippy("Di", "replay", t.app.clipboard)
    await friend.sees("paused", "Bo  base", "20 moves")
    assert friend.app.screen.playback.at == int(t.app.screen.playback.at)


async def test_a_saved_record_is_replayed_and_raced(skippy, finished, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / f"skippy-{finished.code}.jsonl"
    file.write_text("mine")
    t = await skippy("Cy", "replay", finished.code)
    await t.sees("playing")
    await t.do("s", sees="Can't write")
    assert file.read_text() == "mine"
    file.unlink()
    await t.do("s", sees="Saved as")
    assert read_record(file.read_text()).info.match == finished.code

    async with terminal("replay", file) as offline:
        await offline.sees("playing", "Ada  base")
        await offline.do("g", sees="Players (3)")
        await offline.sees("Ada ghost", "Bo ghost", "Challenge for later")


async def test_a_challenge_link_races_the_ghosts_at_their_pace(skippy, finished, clock):
    t = await skippy("Cy", "join", str(finished.link._replace(kind="challenge")))
    await t.sees("Ada ghost")
    clock.stop()
    await t.do("s", sees="Get ready")
    clock.skip(35)
    await t.sees("space draw", "Ada (ghost)", "resigned")
    assert t.board == deal(SEED).board
    clock.skip(90)
    await t.sees("Ada has finished 1st")


async def test_a_challenge_that_has_been_taken_shows_its_ranking_first(skippy, finished, club):
    di = await club.player("Di")
    await finish(await club.start(await di.create(ghosts=finished.code, countdown=0), di))
    t = await skippy("Cy", "join", str(finished.link._replace(kind="challenge")))
    await t.sees("Your first attempt", "set it", "Di")
    await t.do("space", sees="Ada ghost")


async def test_the_review_leads_to_a_moment_and_play_goes_on_from_there(skippy, finished):
    t = await skippy("Cy", "replay", finished.code, "--no-autoplay")
    await t.sees("playing")
    await t.do("v", sees="Moments for Ada")
    await t.sees("Wasted", "Reached the goal")
    t.click_on("paused for 6")
    await t.sees("paused", "Ada  base", "30 moves")
    await t.do("o", sees="practice")
    assert t.board == board_after(30)
    await t.do("space", sees="31 moves")
    await t.do("q", sees="Ada  base")
    (kept,) = SavedGames().all()
    assert (kept.practice.label, kept.goal) == ("Practice from move 30", finished.settings.goal)


async def test_the_review_shows_the_win_that_a_stuck_player_missed(skippy, club):
    (seat,) = await start_race(await club.player("Ada"), seed="example-7")
    await play_line(seat, [str(move) for move in careless_line(deal("example-7"))])
    await seat.resign()
    t = await skippy("Ada", "join", seat.code)
    await t.sees("Results")
    await t.do("p", sees=f"Replay {seat.code}")
    await t.do("v", sees="The game could still be won")
    await t.sees("After the next move, it was lost.")
    await t.do("w", sees="Solver's line")
    await t.do("end", sees="home 104/104")
    await t.do("escape", sees="Ada  base")
    await t.do("q", sees="Results")
