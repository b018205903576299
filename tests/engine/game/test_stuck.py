import pytest

from engine.game import FACE_DOWN, deal, is_stuck
from tests.conformance import SEED, WIN
from tests.support.boards import laid_out, moves

# The 7 lies under a Queen that has nowhere to go. A 4 can move between two 5s for ever.
STALLED = {"t1": "7C QH", "t2": "5C 4H", "t3": "5D", "c1": "2C", "c2": "2D", "c3": "2H", "c4": "2S"}


def test_a_game_can_be_stuck_with_legal_moves_left():
    board = laid_out(**STALLED)
    assert board.legal_moves()
    assert is_stuck(board)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"c4": ""}, id="a free cell"),
        pytest.param({"stock": 1}, id="a card in the stock"),
        pytest.param({"w": FACE_DOWN}, id="a drawn card not yet told"),
        pytest.param({"t4": "3S"}, id="a cell that can be emptied"),
    ],
)
def test_not_stuck_while_a_card_can_still_get_home(change):
    assert not is_stuck(laid_out(**STALLED | change))


def test_not_stuck_if_a_card_taken_back_opens_the_way():
    places = STALLED | {"t1": "7C 7C 9H", "t4": "JD"}
    assert is_stuck(laid_out(**places))
    assert not is_stuck(laid_out(**places, f7="7S 8S 9S TS"))


def test_a_search_cut_short_proves_nothing():
    assert not is_stuck(laid_out(**STALLED), limit=1)


def test_a_won_game_is_not_stuck():
    dealt = deal(SEED)
    assert not is_stuck(dealt.play_all(dealt.board, moves(" ".join(WIN))))
