"""The board, played alone."""

import re

import pytest
from playwright.async_api import expect

from engine.game import DRAW, Move, deal, finishing_moves
from tests.conformance import GAMES, SEED, WIN
from tests.support.boards import careless_line
from tests.support.browser import DEAD_END, DESKTOP, PHONE, PHONE_SIDEWAYS
from tests.support.racing import board_after
from tests.support.web_modules import load

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALT = deal(SEED)


async def test_a_whole_game_by_keyboard_and_then_a_race_against_it(visit):
    ada = await visit("Ada")
    await ada.go(f"play?seed={SEED}")
    await ada.dealt()
    board = DEALT.board
    for move in map(Move.parse, WIN):
        if finishing_moves(board, 104):
            break
        await ada.type_move(*move)
        board = DEALT.play(board, move)
    await ada.sees("You won!")
    await ada.sees("104/104")

    await ada.press("Challenge a friend")
    await ada.press("Race the ghosts")
    await expect(ada.page.locator(".rival", has_text="ghost")).to_be_visible()
    await ada.shows(DEALT.board)


async def test_pointing_dropping_and_refusals(visit):
    ada = await visit()
    await ada.resume_alone(SEED, [])
    await ada.page.mouse.move(*await ada.point("t2"))
    lit = await ada.page.locator(".legal").evaluate_all("all => all.map(one => one.dataset.place)")
    assert sorted(lit) == sorted(DEALT.board.targets("t2"))
    await expect(ada.page.locator(".twin")).to_have_attribute("data-card", DEALT.board.top("t2"))
    await expect(ada.place("t11").locator(".wanted")).to_have_attribute("data-card", "AH")

    await ada.drag("t1", "t3")
    await ada.glimpses("Only a 4 can go on a 5")
    await ada.shows(DEALT.board)

    # Mostly over the next pile, which refuses it; and on the wrong suit's foundation.
    await ada.drag("t7", "t2", miss=(-50, 30))
    await ada.drag("t11", "f1")
    await ada.shows(DEALT.play_all(DEALT.board, [Move("t7", "t2"), Move("t11", "f5")]))


async def test_undo_hides_a_drawn_card_and_a_reload_keeps_the_game(visit):
    ada = await visit()
    await ada.resume_alone(SEED, WIN[:6])
    await ada.press("Undo")
    await ada.shows(board_after(5))
    await ada.page.reload()
    await ada.shows(board_after(5))


async def test_autoplay_leaves_a_card_that_was_taken_back(visit):
    ada = await visit(autoplay=True)
    await ada.resume_alone(SEED, [])
    await ada.click("s")
    await expect(ada.place("f5").locator(".card")).to_have_attribute("data-card", "AH")
    await ada.drag("f5", "c1")
    await ada.click("s")
    line = map(Move.parse, ["s-w", "t11-f5", "f5-c1", "s-w"])
    await ada.shows(DEALT.play_all(DEALT.board, line))


async def test_empty_places_show_their_rank_for_every_base(visit):
    ada = await visit()
    await ada.go()
    modules = await load(ada.page, "board/view", "rules/board")
    shown = await modules.evaluate(
        """({BoardView, fromJson}, boards) => {
            const view = new BoardView(new AbortController().signal);
            return boards.map(json => {
                view.show(fromJson({...json, tableau: json.tableau.with(0, [])}));
                return [view.places.f2.textContent, view.places.t1.textContent];
            });
        }""",
        [game["board"] for game in GAMES],
    )
    boards = [deal(game["seed"]).board for game in GAMES]
    assert shown == [[r.replace("T", "10") for r in (b.base, b.top_rank)] for b in boards]


async def test_every_kind_of_legal_move_can_be_dragged(visit):
    line = ["t11-f5", "t1-c1", "s-w"]
    board = DEALT.play_all(DEALT.board, map(Move.parse, line))
    kinds = {move.source[0] + move.target[0]: move for move in board.legal_moves()}
    assert {"cc", "ff", "fc", "ft", "tt", "wc"} <= set(kinds)
    ada = await visit()
    await ada.resume_alone(SEED, line)
    for move in kinds.values():
        await ada.drag(*move)
        await ada.shows(DEALT.play(board, move))
        await ada.page.keyboard.press("z")
    await ada.shows(board)


async def test_hints_are_moves_that_a_click_makes_and_do_not_loop(visit):
    ada = await visit()
    await ada.resume_alone(SEED, [])
    # The server has welcomed the page. A hint would not wait long for that.
    await ada.remembers("player")
    hinted, boards = ada.page.locator(".hinted"), [DEALT.board]
    for _ in range(8):
        await ada.page.keyboard.press("n")
        await expect(hinted.first).to_be_attached()
        names = set(await hinted.evaluate_all("all => all.map(one => one.dataset.place)"))
        move = next(m for m in boards[-1].legal_moves() if names == ({"s"} if m == DRAW else {*m}))
        await ada.click(move.source)
        boards.append(DEALT.play(boards[-1], move))
        await ada.shows(boards[-1])
    assert len(set(boards)) == 9


async def test_a_stuck_player_is_told_and_the_review_shows_the_way_to_win(visit):
    ada = await visit("Ada")
    await ada.resume_alone(DEAD_END, careless_line(deal(DEAD_END)))
    await ada.sees("You're stuck")
    await ada.page.locator(".stuck").get_by_role("button", name="Resign").click()
    await ada.press("Review")
    await ada.sees("The game could still be won here.")
    await ada.sees(re.compile(r"This move lost the game\. Played: .6♣. onto .7♥"))
    await ada.press("Show me")
    await expect(ada.page.locator("dialog .hinted")).to_have_count(2)
    await ada.press("Close")
    await ada.press("Show the win")
    await ada.press("Step forward")
    await ada.page.keyboard.press("End")
    await expect(ada.page.locator('dialog [data-place^="f"] [data-card]')).to_have_count(104)
    await ada.press("Close")
    await ada.press("Try it again from here")
    await expect(ada.page).to_have_url(re.compile(r"play\?practice"))
    await ada.dealt()


@pytest.mark.parametrize("device", [DESKTOP, PHONE, PHONE_SIDEWAYS], ids=["desk", "phone", "side"])
async def test_a_pile_of_20_can_be_read_without_scrolling(visit, device):
    ada = await visit(device=device)
    await ada.resume_alone(SEED, [])
    modules = await load(ada.page, "board/view", "rules/board")
    indices = await modules.evaluate(
        """async ({BoardView, fromJson}, json) => {
            const view = new BoardView(new AbortController().signal);
            document.querySelector('.board').replaceWith(view.element);
            const pile = json.tableau.flat().slice(0, 20);
            view.show(fromJson({...json, tableau: json.tableau.with(0, pile)}));
            for (const _ of 'ab') await new Promise(requestAnimationFrame);
            const box = element => element?.getBoundingClientRect();
            return view.cards.t1.flatMap((card, i, pile) => {
                const edge = box(pile[i + 1])?.top ?? innerHeight;
                const marks = [...card.querySelectorAll('.index, .pip')].map(box);
                return marks.map(({bottom, height}) => bottom <= edge ? height : 0);
            });
        }""",
        DEALT.board.to_json(),
    )
    assert len(indices) == 40
    assert min(indices) >= 8.5  # pixels: the capitals of 12-pixel type
    size = await ada.page.locator("html").evaluate(
        "root => ({width: root.scrollWidth, height: root.scrollHeight})"
    )
    assert size == device["viewport"]
