import pytest

from engine.game import (
    autoplay,
    best_move,
    deal,
    finishing_moves,
    held_after,
    home_move,
    next_home,
    send_all_home,
)
from engine.game.moves import FOUNDATION_SUIT
from tests.conformance import SEED, WIN
from tests.support.boards import laid_out, moves

SEVENS_HOME = {place: "7" + suit for place, suit in FOUNDATION_SUIT.items()}
FULL_CELLS = {"c1": "2C", "c2": "2D", "c3": "2H", "c4": "2S"}


@pytest.mark.parametrize(
    ("places", "source", "expected"),
    [
        pytest.param({"t1": "7C", "t2": "8H"}, "t1", "t1-f1", id="home first"),
        pytest.param({"t1": "9C", "t2": "TH"}, "t1", "t1-t2", id="then a pile"),
        pytest.param({"t1": "9C", "t2": "7D TH", "t3": "TS"}, "t1", "t1-t3", id="burying least"),
        pytest.param({"t1": "9C 6C", "t2": "7D"}, "t1", "t1-t3", id="an empty pile"),
        pytest.param({"t1": "9C", "c1": "2D"}, "t1", "t1-c2", id="then a free cell"),
        pytest.param({"t1": "6C", **FULL_CELLS}, "t1", None, id="a lone card stays"),
        pytest.param({"c1": "9C"}, "c1", None, id="never cell to cell"),
        pytest.param({"f1": "7C", "t1": "8H"}, "f1", "f1-t1", id="never to the twin"),
        pytest.param({}, "t1", None, id="no card"),
        pytest.param({"stock": 1}, "s", "s-w", id="the stock draws"),
        pytest.param({}, "s", None, id="an empty stock"),
    ],
)
def test_best_destination(places, source, expected):
    move = best_move(laid_out(**places), source)
    assert (move and str(move)) == expected


def test_home_move():
    board = laid_out(t1="8C", t2="8H", f2="7C")
    assert str(home_move(board, "t1")) == "t1-f2"
    assert home_move(board, "t2") is None
    assert home_move(board, "f2") is None


def test_autoplay_sends_base_cards_home_from_everywhere():
    board = laid_out(t1="7C 7C", c1="7H", w="7S")
    assert sorted(autoplay(board)) == moves("c1-f5 t1-f1 t1-f2 w-f7")


def test_autoplay_waits_for_all_eight_of_the_rank_below():
    assert autoplay(laid_out(t1="8C", **SEVENS_HOME | {"f8": ""})) == []
    assert autoplay(laid_out(t1="9C 8C", **SEVENS_HOME)) == moves("t1-f1")


def test_autoplay_leaves_a_card_that_was_taken_back_until_it_is_sent_home():
    board = laid_out(t1="8H", t2="9S", f1="7C")
    back = moves("f1-t1 t1-c1")
    held = held_after((), board, back)
    board = board.play(back[0]).play(back[1])
    assert autoplay(board) == moves("c1-f1")
    assert autoplay(board, held) == []
    assert held_after(held, board, moves("c1-f1")) == frozenset()


def test_send_all_home_goes_on_as_cards_come_free():
    board = laid_out(t1="2D 9C", t2="8C", w="7C")
    assert send_all_home(board) == moves("w-f1 t2-f1 t1-f1")


@pytest.mark.parametrize(("goal", "count"), [(1, 0), (2, 1), (3, 2), (4, 0)])
def test_finishing_moves_stop_at_the_goal_and_need_to_reach_it(goal, count):
    assert len(finishing_moves(laid_out(t1="9C 8C", f1="7C"), goal)) == count


def test_finishing_moves_win_a_game_that_is_decided():
    dealt = deal(SEED)
    board = dealt.play_all(dealt.board, moves(" ".join(WIN[:-5])))
    won = dealt.play_all(board, finishing_moves(board, 104))
    assert won.won
    assert next_home(won) == {}
