"""The first minute, slips of the hand, and the browser's keys."""

import re

import pytest
from rich.cells import cell_len
from rich.text import Text

from clients.cli.commands.common.matches import is_file
from clients.cli.screens.board.keys import BROWSER, KEY_OF, chosen_keys
from clients.cli.screens.board.lesson import LessonGame
from clients.cli.screens.ui import input_filter
from clients.cli.screens.ui.input_filter import FIRST_REPEAT, KEY_REPEAT, InputFilter
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.words import shown
from clients.sdk import Link
from engine.game import DRAW, Move, best_move, deal, send_all_home

FRIDAY = deal("friday")


def test_the_lesson_is_legal_and_each_move_shows_what_its_step_says():
    game, shown = LessonGame(), []
    while move := game.taught:
        shown.append(f"{game.board.top(move.source)} {game.board.top(move.target) or move.target}")
        game.play([move])
    assert shown == [
        *("QH f5", "KH QH", "7D 8C", "KC AS", "4H c1", "JD t4", "AH KH", "None w", "2H AH")
    ]
    game.play(send_all_home(game.board))
    assert game.step is None and game.board.home > 15


def test_a_held_key_counts_once_or_twice_and_a_fast_player_loses_nothing(monkeypatch):
    monkeypatch.setattr(input_filter, "KEY_REPEAT", KEY_REPEAT)
    monkeypatch.setattr(input_filter, "FIRST_REPEAT", FIRST_REPEAT)

    def counted(times, key="space", **options):
        judge = InputFilter()
        return sum(not judge.is_repeat(key, at, **options) for at in times)

    held = [0, *(0.5 + n / 30 for n in range(15))]
    assert counted(held) == 2
    assert counted([*held, held[-1] + 0.001, 1.3]) == 3
    assert counted(held, toggle=True) == 1
    assert counted(held, "left") == 16
    assert counted([0, 0.12, 0.24]) == counted([0, 0.001, 0.002]) == 3


async def test_a_newcomer_learns_and_then_plays_with_the_browsers_keys(skippy, monkeypatch):
    t = await skippy("Ada", "menu")
    await t.sees("First time?")
    await t.do("t", sees="Press d for the Queen of hearts.")
    await t.do("a", sees="Not that one yet")
    await t.do("в", sees="switch to a Latin layout")
    steps = LessonGame().lesson.steps
    await t.do(*(KEY_OF[step.play] for step in steps[:-1]), sees="Press enter.")
    await t.do("enter", sees="You can race!")
    await t.do("q", sees="Choose the keys")
    assert "First time?" not in t.text
    await t.do("k", sees="Which keys")
    t.press("2")
    await t.until(lambda: chosen_keys() is BROWSER)

    t = await skippy("Ada", "play", "--seed", "friday", "--no-autoplay")
    await t.sees("Get 104 home", "z undo", "l quit")
    one = FRIDAY.play(FRIDAY.board, best_move(FRIDAY.board, "t1"))
    parked = FRIDAY.play(one, Move("t9", "c1" if one.top("c1") is None else "c2"))
    for keys, board in ("q", one), ("Ac", parked), ("zz", FRIDAY.board):
        t.press(*keys)
        await t.until(lambda board=board: t.board == board)

    # With windows this long, everything that comes twice is a slip.
    monkeypatch.setattr(input_filter, "DOUBLE_CLICK", 60)
    monkeypatch.setattr(input_filter, "KEY_REPEAT", 60)
    monkeypatch.setattr(input_filter, "TYPED_AHEAD", 0)
    t.click("t1")
    t.click("t1")
    await t.until(lambda: t.board != FRIDAY.board)
    await t.do("space", "space", "space", "?", sees="q…k")
    await t.do("escape", sees="z undo")
    assert t.board == FRIDAY.play(one, DRAW)


async def test_the_countdown_ends_the_lesson_and_rings_the_bell(skippy, club, monkeypatch):
    host = await club.player("Bo")
    seat = await host.join(await host.create(seed="friday"))
    t, rung = await skippy("Ada", "join", seat.code), []
    monkeypatch.setattr(t.app, "bell", lambda: rung.append(True))
    await t.sees("First time?")
    await t.do("t", sees="Bring the cards home")
    await t.do("q", sees="Players (2)")
    await t.do("t", sees="Bring the cards home")
    club.clock.stop()
    await seat.start()
    await t.sees("Get ready", "104 cards home")
    assert rung == [True]


async def test_keys_play_with_caps_lock_on(skippy):
    one = FRIDAY.play(FRIDAY.board, best_move(FRIDAY.board, "t1"))
    parked = FRIDAY.play(FRIDAY.board, Move("t9", "c1"))
    t = await skippy("Ada", "play", "--seed", "friday", "--no-autoplay")
    await t.sees("Get 104 home")
    # The first capital could be shift, so it picks the card up and says how to play it.
    await t.do("A", sees="Caps Lock? a again plays it")
    await t.do("A", sees="Caps Lock is on")
    assert t.board == one
    # A small letter shows that Caps Lock is off, and shift may then be held for both keys.
    for keys, board in (
        *(("U", FRIDAY.board), ("A", one), ("S", FRIDAY.play(one, DRAW))),
        *(("uu", FRIDAY.board), ("IW", parked)),
    ):
        t.press(*keys)
        await t.until(lambda board=board: t.board == board)

    t = await skippy("Bo", "menu")
    await t.sees("Learn by playing")
    await t.do("T", sees="Press d for the Queen of hearts.")
    await t.do("D")
    await t.until(lambda: t.app.screen.game.steps_done == 1)
    await t.do("Q", sees="Choose the keys")
    await t.do("J", sees="enter: done")
    await t.do(*"K7Q", sees="K7Q")


@pytest.mark.parametrize("emoji", ["🇯🇵", "👩‍👩‍👧", "👍🏽", "1️⃣"])
def test_a_name_is_never_cut_inside_a_flag_or_a_joined_emoji(emoji):
    whole = f"Al({re.escape(shown(emoji))})*…? *"
    for width in range(3, 16):
        cut = shown("Al" + emoji * 20, width)
        assert re.fullmatch(whole, cut) and cell_len(cut) <= width
        heading = spread(Text("Al" + "🇯🇵" * 20), Text(), width + 1).plain
        assert re.fullmatch("Al(🇯🇵)*… *", heading)


@pytest.mark.parametrize(
    "end", [" ", " .", ". ", "%20", "\u00a0", "\u200b", "/ ", "\r\n", "\u2069\u060c"]
)
def test_a_link_or_a_code_may_end_in_a_space(end):
    link = Link.parse("http://127.0.0.1:1/m/K7QM3X")
    assert Link.parse(f"{link}{end}") == link
    if "/" not in end:
        assert Link.parse(link.code + end, link.server) == link and not is_file(link.code + end)
