from random import Random
from types import SimpleNamespace

import pytest

from clients.cli.screens.board.keys import KEY_OF
from clients.cli.screens.board.table import Table
from clients.cli.screens.offline.game import SoloGame
from engine.game import Deal, Move, deal
from engine.game.moves import PLACES
from engine.race import Run
from tests.conformance import GAMES, SEED
from tests.support.boards import laid_out


def table_for(board, autoplay=True, stock=()):
    game = SoloGame(Run.start(Deal("test", board, stock)))
    return Table(game, SimpleNamespace(autoplay=autoplay))


def test_each_place_has_a_key_of_its_own():
    assert set(KEY_OF) == set(PLACES)
    assert len(set(KEY_OF.values())) == len(PLACES)


@pytest.mark.parametrize("game", GAMES[:4], ids=lambda game: game["seed"])
def test_every_legal_move_takes_two_keys_at_most(game):
    dealt = deal(game["seed"])
    line = [Move.parse(move) for move in game["win"].split()]
    kinds = set()
    for length in range(0, 100, 9):
        board = dealt.play_all(dealt.board, line[:length])
        for move in board.legal_moves():
            table = table_for(board, autoplay=False, stock=dealt.stock)
            table.press(move.source, pick_up=True)
            if move.source != "s":
                assert table.marks == (move.source, set(board.targets(move.source)))
                table.press(move.target)
            assert table.game.board == dealt.play(board, move)
            kinds.add(move.source[0] + move.target[0])
    assert kinds >= {"tt", "tc", "tf", "fc", "ff", "cc", "sw"}


def test_one_key_plays_home_then_to_a_pile_then_to_a_cell():
    table = table_for(laid_out(f1="7C", t1="2S 4H 8C", t2="5D", t3="KS"))
    for _ in range(3):
        table.press("t1")
    assert table.game.board == laid_out(f1="7C 8C", t2="5D 4H", t3="KS", c1="2S")


def test_a_card_taken_off_a_foundation_stays_where_it_was_put():
    table = table_for(laid_out(f1="7C", t1="KD 2H"))
    table.press("f1")
    table.press("c3")
    table.press("t1")
    assert table.game.board == laid_out(c3="7C", t1="KD", c1="2H")
    table.press("c3")
    assert (table.game.board.home, table.held) == (1, set())


def test_a_card_whose_move_home_was_undone_is_left_alone():
    table = table_for(laid_out(t1="7C", t2="KD 2H"))
    table.press("t1")
    table.undo()
    table.press("t2")
    assert table.game.board == laid_out(t1="7C", t2="KD", c1="2H")


@pytest.mark.parametrize(("autoplay", "home"), [(True, 1), (False, 0)])
def test_autoplay_joins_the_move_that_set_it_off(autoplay, home):
    board = laid_out(t1="7C 2H")
    table = table_for(board, autoplay)
    table.press("t1")
    assert table.game.board.home == home
    table.undo()
    assert table.game.board == board


def test_enter_sends_home_the_card_in_hand_or_else_all():
    table = table_for(laid_out(f1="7C", t1="9C 8C", t2="TC"), autoplay=False)
    table.press("t1", pick_up=True)
    table.send_home()
    assert table.game.board.home == 2
    table.send_home()
    assert table.game.board.home == 4
    table.send_home()
    assert table.refusal == "No card can go home now."


def test_any_keys_and_then_undos_bring_the_deal_back():
    random, dealt = Random(1), deal(SEED)
    table = table_for(dealt.board, stock=dealt.stock)
    for _ in range(400):
        table.press(random.choice(PLACES), pick_up=random.random() < 0.3)
        board = table.game.board
        assert sum(map(len, board.piles)) + board.stock == 104
    assert table.game.run.moves > 20
    for _ in range(len(table.game.run.gestures)):
        table.undo()
    assert table.game.board == dealt.board
