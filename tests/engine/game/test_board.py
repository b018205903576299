import pytest

from engine.game import DRAW, FACE_DOWN, Board, IllegalMove, Move, NotationError, deal
from engine.game.cards import RANKS
from tests.conformance import SEED
from tests.support.boards import laid_out

ALL_CLUBS = " ".join(rank + "C" for rank in "789TJQKA23456")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("t1-t16", "only a 6 can fill an empty pile"),
        ("t1-t2", "only an 8 can go on a 9"),
        ("t1-t3", "only an Ace can go on a 2"),
        ("t1-t1", "the card is already there"),
        ("t16-c2", "there is no card there to move"),
        ("t1-c1", "a cell holds only one card"),
        ("t1-f3", "that foundation is for diamonds"),
        ("t1-f6", "only a 7 can start a foundation"),
        ("t1-f5", "that foundation needs the 8 of hearts next"),
        ("c1-f1", "that foundation is complete"),
        ("t1-w", "only a draw puts a card on the waste"),
        ("t1-s", "cards never go back to the stock"),
        ("s-t1", "a card from the stock goes to the waste first"),
        ("s-w", "the stock is empty, and there is no redeal"),
        ("w-c2", "that card has not been turned yet"),
    ],
)
def test_each_refusal_names_its_reason(move, reason):
    board = laid_out(t1="QH", t2="9S", t3="2D", c1="7C", f1=ALL_CLUBS, f5="7H", w=FACE_DOWN)
    with pytest.raises(IllegalMove) as refused:
        board.play(Move.parse(move))
    assert str(refused.value) == reason
    assert Move.parse(move) not in board.legal_moves()


@pytest.mark.parametrize(
    ("places", "move"),
    [
        pytest.param({"t1": "KC", "t2": "AH"}, "t1-t2", id="king on ace"),
        pytest.param({"t1": "AC", "f1": "7C 8C 9C TC JC QC KC"}, "t1-f1", id="ace home on king"),
        pytest.param({"t1": "6C", "t2": "7H"}, "t1-t2", id="top rank on base rank"),
        pytest.param({"f1": "7C", "t1": "8H"}, "f1-t1", id="foundation to tableau"),
        pytest.param({"f1": "7C"}, "f1-f2", id="foundation to its twin"),
        pytest.param({"c1": "2D"}, "c1-c2", id="cell to cell"),
    ],
)
def test_legal_moves_that_are_easy_to_get_wrong(places, move):
    board, move = laid_out(**places), Move.parse(move)
    assert board.play(move).top(move.target) == board.top(move.source)


def test_a_run_never_moves_as_a_unit():
    assert "t2" not in laid_out(t1="9C 8H", t2="TD").targets("t1")


@pytest.mark.parametrize("base", RANKS)
def test_empty_places_take_only_the_base_and_top_ranks(base):
    board = laid_out(base)
    assert [rank for rank in RANKS if board.accepts("f1", rank + "C")] == [base]
    assert [rank for rank in RANKS if board.accepts("t1", rank + "C")] == [board.top_rank]


def test_the_base_rank_outlives_the_first_card():
    board = laid_out(f1="7C").play(Move("f1", "c1"))
    assert board.home == 0
    assert {"f1", "f2"} <= set(board.targets("c1"))


def test_an_undone_draw_is_hidden_again_and_cannot_be_played():
    dealt = deal(SEED)
    drawn = dealt.play(dealt.board, DRAW)
    assert drawn.top("w") == dealt.stock[0]
    undone = drawn.take_back(DRAW)
    assert undone == dealt.board
    assert undone.targets("w") == []
    assert dealt.play(undone, DRAW) == drawn


OPENING = deal(SEED).board.to_json()


@pytest.mark.parametrize(
    "change",
    [
        {"base": "X"},
        {"base": "5"},
        {"base": []},
        {"stock": 38},
        {"stock": "39"},
        {"stock": 39.0},
        {"cells": [None] * 3},
        {"tableau": None},
        {"tableau": [["2C"] * 4] * 16},
        {"waste": [FACE_DOWN], "stock": 38},
        {"waste": [["2C"]], "stock": 38},
        {"foundations": OPENING["foundations"][::-1]},
    ],
    ids=str,
)
def test_an_impossible_board_is_refused(change):
    with pytest.raises(NotationError, match="104 cards"):
        Board.from_json(OPENING | change)


@pytest.mark.parametrize("data", [{}, [], None, "board"])
def test_other_data_is_refused(data):
    with pytest.raises(NotationError):
        Board.from_json(data)
