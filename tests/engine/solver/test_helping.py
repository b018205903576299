from engine.solver import first_win
from engine.solver.helping import gestures_back, safe_line


def test_a_lost_game_goes_back_to_its_last_chance_and_hints_win_it_from_there(doomed):
    dealt, line = doomed
    lost = dealt.play_all(dealt.board, line)
    gestures = [(move,) for move in (*line, lost.legal_moves()[0])]
    assert safe_line(dealt, lost, 104) is None
    assert gestures_back(dealt, gestures, 104) == 2
    assert gestures_back(dealt, gestures[:-2], 104) == 0
    board = dealt.play_all(dealt.board, line[:-1])
    assert first_win(dealt, start=board).outcome == "won"
    while not board.won:
        board = dealt.play_all(board, safe_line(dealt, board, 104))
