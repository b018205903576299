import pytest

from engine.race import Run
from engine.solver import first_win, rescue
from engine.solver.rescue import find_rescue, without_detours
from tests.support.story import DEALT, LINE, paced


def test_the_rescue_is_the_last_position_before_a_proven_loss(doomed):
    dealt, line = doomed
    found = find_rescue(Run.from_steps(dealt, paced(line, 1000)), goal=104)
    n = len(line) - 1
    assert (found.n, found.at, found.after) == (n, n * 1000, "lost")
    assert found.board == dealt.play_all(dealt.board, line[:n])
    assert dealt.play_all(found.board, found.line).won


def test_a_loss_that_was_undone_is_no_loss(doomed):
    dealt, line = doomed
    run = Run.from_steps(dealt, paced(line, 1000)).undo(at=10**6)
    found = find_rescue(run, goal=10)
    assert (found.n, found.after) == (run.n, "winnable")


def test_a_sprint_is_rescued_only_as_far_as_its_goal():
    found = find_rescue(Run.from_steps(DEALT, paced(LINE[:9], 1000)), goal=26)
    assert (found.n, found.after) == (9, "winnable")
    assert DEALT.play_all(found.board, found.line).home == 26


def test_a_search_that_runs_out_is_not_called_lost(doomed, monkeypatch):
    monkeypatch.setattr(rescue, "PROBE_NODES", 200)
    dealt, line = doomed
    found = find_rescue(Run.from_steps(dealt, paced(line[:43], 1000)), goal=10)
    assert found.after == "unknown"
    assert first_win(dealt, start=dealt.play(found.board, line[found.n]), goal=10).outcome == "won"


def test_there_is_no_rescue_where_no_win_is_found(monkeypatch):
    monkeypatch.setattr(rescue, "PROBE_NODES", 1)
    assert find_rescue(Run.start(DEALT), goal=104) is None


@pytest.mark.parametrize(("walk", "kept"), [("abc", "abc"), ("abcBd", "aBd"), ("abAcdC", "AC")])
def test_detours_are_cut_out_and_the_later_visit_kept(walk, kept):
    assert "".join(without_detours(walk, key=str.lower)) == kept
