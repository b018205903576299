from random import Random

import pytest

from engine.game import DRAW, deal
from engine.solver import Hints, hint_line
from tests.conformance import GAMES
from tests.support.boards import with_stock_shuffled
from tests.support.story import DEALT, LINE


def followed(dealt, board, draws=None):
    """The boards that hints lead through, up to that many draws. None may come twice."""
    hints, boards = Hints(), [board]
    while (move := hints.next(boards[-1])) is not None:
        if move == DRAW and board.stock - boards[-1].stock == draws:
            break
        reached = dealt.play(boards[-1], move)
        assert reached not in boards
        boards.append(reached)
    return boards


@pytest.mark.parametrize("seed", [game["seed"] for game in GAMES[:3]])
def test_following_hints_wins_and_never_loops(seed):
    dealt = deal(seed)
    assert followed(dealt, dealt.board)[-1].won


@pytest.mark.parametrize("key", range(3))
def test_hints_never_loop_after_aimless_play(key):
    chance, board = Random(key), DEALT.play_all(DEALT.board, LINE[:120])
    for _ in range(40):
        board = DEALT.play(board, chance.choice(board.legal_moves()))
    assert followed(DEALT, board)[-1].home > board.home


@pytest.mark.parametrize("drawn", [0, 6])
def test_shuffling_the_undrawn_cards_changes_nothing_until_one_is_drawn(drawn):
    shuffled = with_stock_shuffled(DEALT, drawn, key=1)
    assert shuffled.stock[drawn] != DEALT.stock[drawn]
    assert followed(shuffled, DEALT.board, drawn) == followed(DEALT, DEALT.board, drawn)


def test_a_plan_ends_with_its_only_draw_or_with_more_cards_home():
    board = DEALT.board
    for count, move in enumerate(LINE):
        if count % 20 == 0:
            plan = hint_line(board, limit=40)
            assert DRAW not in plan[:-1]
            assert plan[-1] == DRAW or DEALT.play_all(board, plan).home > board.home
        board = DEALT.play(board, move)


def test_a_player_who_ignores_a_hint_gets_a_new_one():
    hints = Hints()
    advised = hints.next(DEALT.board)
    other = next(move for move in DEALT.board.legal_moves() if move != advised)
    board = DEALT.play(DEALT.board, other)
    assert hints.next(board) == hint_line(board)[0]


def test_there_is_no_hint_when_won_or_lost_or_while_a_card_is_face_down(doomed):
    dealt, line = doomed
    won, lost = DEALT.play_all(DEALT.board, LINE), dealt.play_all(dealt.board, line)
    for board in (won, lost, DEALT.board.play(DRAW)):
        assert Hints().next(board) is None
