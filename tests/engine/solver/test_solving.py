import os
import subprocess
import sys
from random import Random

import pytest

from engine.game import Move, deal
from engine.game.moves import CELLS, FOUNDATIONS, TABLEAU
from engine.solver import first_win, solve
from engine.solver.costs import SHORT
from engine.solver.space import after, as_move, options, position_of, total_cost
from tests.conformance import GAMES
from tests.support.boards import laid_out, moves
from tests.support.story import DEALT, LINE

# The 7s lie under a 9 that has nowhere to go, unless a 10 comes back from its foundation.
BLOCKED = {"t1": "7C 7C 9H", "t2": "JD", "c1": "2C", "c2": "2D", "c3": "2H", "c4": "2S"}


def likeness(board):
    """A board without the order of its like places, by the rules' own account."""
    groups = (sorted(map(board.pile, places)) for places in (TABLEAU, CELLS, FOUNDATIONS))
    return *map(tuple, groups), board.pile("w"), board.stock


@pytest.mark.parametrize("seed", [game["seed"] for game in GAMES])
def test_a_win_is_found_for_every_base_rank(seed):
    dealt = deal(seed)
    found = first_win(dealt)
    assert found.outcome == "won" and dealt.play_all(dealt.board, found.moves).won


def test_solve_shortens_the_first_win():
    found = solve(DEALT)
    assert DEALT.play_all(DEALT.board, found.moves).won
    assert len(found.moves) < len(first_win(DEALT).moves)


@pytest.mark.parametrize("goal", [1, 2, 3, 13, 26])
def test_a_line_ends_with_the_move_that_reaches_its_goal(goal):
    line = solve(DEALT, goal=goal).moves
    assert DEALT.play_all(DEALT.board, line).home == goal
    assert not line or line[-1].target in FOUNDATIONS


def test_solve_finds_a_win_that_the_beam_cannot():
    found = solve(DEALT, start=laid_out(**BLOCKED, f7="7S 8S 9S TS"), goal=5)
    assert found.outcome == "won" and Move("f7", "t2") in found.moves


def test_more_effort_searches_more_and_gives_no_longer_line():
    quick, slow = (solve(DEALT, goal=26, effort=effort) for effort in (1, 2))
    assert DEALT.play_all(DEALT.board, slow.moves).home == 26
    assert len(slow.moves) <= len(quick.moves) and slow.nodes > quick.nodes


def test_effort_is_at_least_one():
    with pytest.raises(ValueError, match="1 or more"):
        solve(DEALT, effort=0)


def test_progress_rises_to_its_total():
    reports = []
    solve(DEALT, goal=26, progress=lambda *report: reports.append(report))
    shares = [done / total for done, total in reports]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


def test_a_search_can_start_anywhere():
    start = DEALT.play_all(DEALT.board, LINE[:150])
    won = DEALT.play_all(start, solve(DEALT, start=start).moves)
    assert won.won
    assert solve(DEALT, start=won)[:2] == ("won", ())


@pytest.mark.parametrize("limit", [0, 1, 100])
def test_running_out_of_nodes_is_unknown_not_lost(limit):
    assert first_win(DEALT, limit=limit) == ("unknown", (), limit)


def test_a_loss_is_proven_only_when_the_rules_allow_no_win(doomed):
    dealt, line = doomed
    start = dealt.play_all(dealt.board, line)
    assert solve(dealt, start=start)[:2] == ("lost", ())
    assert first_win(dealt, start=start, limit=1).outcome == "unknown"
    seen, waiting = {likeness(start)}, [start]
    for board in waiting:
        assert not board.won
        for reached in (dealt.play(board, move) for move in board.legal_moves()):
            if likeness(reached) not in seen:
                seen.add(likeness(reached))
                waiting.append(reached)


def test_a_win_that_needs_a_card_taken_back_is_not_called_lost():
    assert first_win(DEALT, start=laid_out(**BLOCKED), goal=1).outcome == "lost"
    found = first_win(DEALT, start=laid_out(**BLOCKED, f7="7S 8S 9S TS"), goal=5)
    assert found.outcome == "won" and Move("f7", "t2") in found.moves


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["seed"])
def test_the_search_leaves_out_no_move_that_changes_anything(game):
    dealt, chance = deal(game["seed"]), Random(game["seed"])
    board = dealt.play_all(dealt.board, moves(game["win"])[: chance.randrange(190)])
    position = position_of(board, SHORT, dealt.stock[len(dealt.stock) - board.stock :])
    for _ in range(60):
        found = options(position, take_backs=True)
        searched = {likeness(dealt.play(board, as_move(*places))) for _, *places in found}
        legal = {likeness(dealt.play(board, move)) for move in board.legal_moves()}
        assert searched - {likeness(board)} == legal - {likeness(board)}
        change, *places = chance.choice(found)
        assert total_cost(after(position, *places)) == total_cost(position) + change
        board, position = dealt.play(board, as_move(*places)), after(position, *places)


def test_another_process_finds_the_same_line():
    program = "from engine import *; print(solve(deal('friday'), goal=26))"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "1"}, text=True
    )
    assert printed == f"{solve(deal('friday'), goal=26)}\n"
