from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.game import Board, IllegalMove, Move, autoplay, best_move, deal, send_all_home
from engine.game.cards import DECK
from engine.game.moves import FOUNDATIONS, PLACES
from tests.conformance import GAMES
from tests.support import properties
from tests.support.boards import moves

seeded = settings(properties.seeded, max_examples=40)
EVERY_MOVE = [Move(source, target) for source in PLACES for target in PLACES]


@st.composite
def games(draw):
    """A deal and a line: part of a win, so that late positions come up, then any legal moves."""
    game = draw(st.sampled_from(GAMES))
    dealt = deal(game["seed"])
    line = moves(game["win"])[: draw(st.integers(0, 210))]
    board = dealt.play_all(dealt.board, line)
    for choice in draw(st.lists(st.integers(0, 1000), min_size=5, max_size=40)):
        if legal := board.legal_moves():
            line.append(legal[choice % len(legal)])
            board = dealt.play(board, line[-1])
    return dealt, line, board


@seeded
@given(games())
def test_there_are_always_104_cards(game):
    dealt, line, _ = game
    board = dealt.board
    for move in line:
        board = dealt.play(board, move)
        undrawn = dealt.stock[len(dealt.stock) - board.stock :]
        cards = [card for pile in (*board.piles, undrawn) for card in pile]
        assert Counter(cards) == Counter(DECK * 2)
        assert board.home == sum(len(board.pile(place)) for place in FOUNDATIONS)


@seeded
@given(games())
def test_undo_restores_every_earlier_board(game):
    dealt, line, board = game
    earlier = [dealt.board]
    for move in line[:-1]:
        earlier.append(dealt.play(earlier[-1], move))
    for move in reversed(line):
        board = board.take_back(move)
        assert board == earlier.pop()


@seeded
@given(games())
def test_the_listed_moves_are_exactly_the_accepted_ones(game):
    dealt, _, board = game
    accepted = []
    for move in EVERY_MOVE:
        try:
            dealt.play(board, move)
        except IllegalMove:
            continue
        accepted.append(move)
    assert sorted(board.legal_moves()) == sorted(accepted)


@seeded
@given(games())
def test_a_board_survives_json(game):
    _, _, board = game
    assert Board.from_json(board.to_json()) == board


@seeded
@given(games())
def test_assists_make_only_legal_moves_and_leave_nothing_undone(game):
    dealt, _, board = game
    assert {best_move(board, place) for place in PLACES} <= {None, *board.legal_moves()}
    assert autoplay(dealt.play_all(board, autoplay(board))) == []
    left = dealt.play_all(board, send_all_home(board)).legal_moves()
    assert all(move.source in FOUNDATIONS for move in left if move.target in FOUNDATIONS)
