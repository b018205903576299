import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.game import Board, NotationError, commitment, deal, normalise_seed
from engine.game.cards import RANKS
from engine.game.moves import FOUNDATIONS
from tests.conformance import GAMES, SEEDS
from tests.support.boards import moves

each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game["board"]["base"])


def test_the_games_cover_every_base_rank():
    assert sorted(game["board"]["base"] for game in GAMES) == sorted(RANKS)


@each_game
def test_the_deal(game):
    dealt = deal(game["seed"])
    assert dealt.board.to_json() == game["board"]
    assert list(dealt.stock) == game["stock"]


@each_game
def test_the_winning_line_wins_with_its_last_move(game):
    dealt = deal(game["seed"])
    *most, last = moves(game["win"])
    board = dealt.play_all(dealt.board, most)
    assert not board.won
    assert dealt.play(board, last).won


@each_game
def test_the_legal_moves_along_the_wandering_line(game):
    dealt = deal(game["seed"])
    line = moves(game["wander"])
    for step, legal in game["legal_after"].items():
        board = dealt.play_all(dealt.board, line[: int(step)])
        assert sorted(map(str, board.legal_moves())) == sorted(legal.split())
    assert dealt.play_all(dealt.board, line).to_json() == game["board_after_wander"]


@each_game
def test_a_resumed_game_keeps_its_base_and_top_ranks(game):
    board = Board.from_json(game["board_after_wander"])
    assert board.base == game["board"]["base"]
    assert board.top_rank == RANKS[RANKS.index(board.base) - 1]


@pytest.mark.parametrize("case", SEEDS, ids=lambda case: ascii(case["typed"]))
def test_seeds_as_typed(case):
    assert normalise_seed(case["typed"]) == case["seed"]
    assert commitment(case["typed"]) == hashlib.sha256(case["seed"].encode()).hexdigest()
    board = deal(case["typed"]).board
    first = next(card for place in FOUNDATIONS if (card := board.top(place)))
    assert [first, *(pile[0] for pile in board.piles[:4])] == case["first"]


@pytest.mark.parametrize(
    ("seed", "cause"), [("", "empty"), (" \n\u3000", "empty"), ("a\udc80", "Unicode")]
)
def test_text_that_is_no_seed(seed, cause):
    with pytest.raises(NotationError, match=cause):
        deal(seed)


def test_another_process_deals_the_same_cards():
    printed = subprocess.check_output(
        [sys.executable, "-c", "from engine.game import deal; print(deal('friday'))"],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        text=True,
    )
    assert printed.strip() == str(deal("friday"))
