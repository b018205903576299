from engine.game import DRAW, Move, deal
from engine.race import Run, frames
from engine.race.commands import End, Undo
from engine.solver import first_win, review
from engine.solver.coaching import coach
from engine.solver.mistakes import judge
from tests.support.boards import careless_line, with_stock_shuffled
from tests.support.story import DEALT, LINE, moves_to, racing


def run_of(dealt, line):
    return Run.from_steps(dealt, [(1000 * n, str(move)) for n, move in enumerate(line, 1)])


def test_the_losing_move_is_named_with_a_better_one_and_both_claims_hold(doomed):
    dealt, line = doomed
    run = run_of(dealt, line)
    mistake = coach(run, 104).mistake
    assert (mistake.n, mistake.played, mistake.verdict) == (len(line) - 1, (line[-1],), "lost")
    assert first_win(dealt, start=mistake.board.play(mistake.better)).outcome == "won"
    assert coach(run.undo(999_000), 104).mistake is None
    assert judge(frames(run)[-2], (mistake.better,), 104) is None


def test_the_order_of_the_undrawn_cards_changes_no_coaching():
    dealt = deal("example-7")
    line = careless_line(dealt)[:30]
    found = coach(run_of(dealt, line), 104)
    other = with_stock_shuffled(dealt, line.count(DRAW), "other")
    assert other.stock != dealt.stock
    assert coach(run_of(other, line), 104) == found


def test_a_finisher_is_shown_a_pause_a_detour_and_a_long_way():
    story = racing("ada", goal=26)

    def play(*line, wait=1000):
        for move in line:
            story.wait(wait)
            story.play("ada", move)

    play(DRAW, wait=2000)
    story.wait(4000)
    story.when(Undo("ada", 2))
    first = next(n for n, move in enumerate(LINE) if move.target[0] == "f" and n)
    play(*LINE[:first])
    source, home = LINE[first]
    play(Move(source, "c4"), Move("c4", home))
    play(*LINE[first + 1 : moves_to(26) - 1])
    play(LINE[moves_to(26) - 1], wait=20_000)
    (ada,) = review(story.race).players
    pause, detour, long_way = ada.coaching.costly
    assert (pause.kind, pause.time, pause.n) == ("pause", 20_000, moves_to(26) + 2)
    assert detour[:6] == ("detour", 0, 0, 2, 1, 6000)
    game = frames(story.seat("ada").run)
    reached = DEALT.play_all(game[long_way.n].board, long_way.better)
    assert sorted(reached.piles) == sorted(game[long_way.until].board.piles)
    assert len(long_way.better) + long_way.moves == long_way.until - long_way.n
    assert ada.splits == (story.seat("ada").time,)


def test_a_late_joiners_wait_is_no_pause():
    story = racing("ada", goal=26)
    story.wait(90_000)
    story.arrive("bo")
    story.wait(1000)
    story.play("bo", DRAW)
    story.when(End("ada"))
    bo = review(story.race, player="bo").players[1]
    assert bo.pauses == ((90_000, 1000, 0),)
    assert bo.coaching.costly == ()
