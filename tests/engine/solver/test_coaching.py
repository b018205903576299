from benchmarks.solver import tapped_line
from engine.game import DRAW, Move, deal
from engine.race import Run, frames
from engine.race.commands import End, Undo
from engine.solver import bot_line, first_win, review
from engine.solver.coaching import coach
from engine.solver.mistakes import judge
from engine.solver.reviewing import Game, sealed_review
from engine.solver.score import score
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
    assert detour[:6] == ("detour", 0, 0, 2, 1, 4000)
    game = frames(story.seat("ada").run)
    reached = DEALT.play_all(game[long_way.n].board, long_way.better)
    assert sorted(reached.piles) == sorted(game[long_way.until].board.piles)
    assert len(long_way.better) + long_way.moves == long_way.until - long_way.n
    assert ada.splits == (story.seat("ada").time,)


def test_a_late_joiners_wait_and_first_look_are_no_pause_and_the_review_says_so():
    story = racing("ada", goal=26)
    story.wait(90_000)
    story.arrive("bo")
    story.wait(30_000)
    story.play("bo", DRAW)
    story.when(End("ada"))
    bo = review(story.race, player="bo").players[1]
    assert bo.pauses == ()
    assert bo.coaching.costly == ()
    assert [x.key for x in bo.coaching.says] == ["review_found_nothing"]
    assert [x.key for x in review(story.race, player="ada").players[0].coaching.says] == [
        "review_no_moves"
    ]


def test_no_position_is_offered_that_was_already_lost(doomed):
    dealt, line = doomed
    run = run_of(dealt, line)
    for minute in (10, 20, 30):
        run = run.play([run.board.legal_moves()[0]], at=minute * 60_000)
    assert any(place.n >= len(line) for place in coach(run, 104).costly)
    seat = racing("ada").seat("ada")._replace(run=run, status="resigned")
    rescue, coaching = Game(seat, 1, 104, 0).advice()
    boards = list(run.boards())
    for place in (rescue, coaching.mistake, *coaching.costly):
        assert place.says and first_win(dealt, start=boards[place.n]).outcome == "won"


def test_a_sealed_review_has_figures_but_no_card_or_move():
    story = racing("ada", goal=26)
    for n, move in enumerate(LINE[:20]):
        story.wait(30_000 if n == 9 else 1000)
        story.play("ada", move)
    story.when(End("ada"))
    found = sealed_review(story.race, "ada")
    (ada,) = found.players
    assert ada.score and [(x.kind, x.n, x.better) for x in ada.coaching.costly] == [
        ("pause", 9, ())
    ]
    assert (found.par, ada.rescue, ada.coaching.mistake) == (None, None, None)
    assert not set("♣♦♥♠") & set(str(found))


def test_the_score_orders_bots_by_level_and_puts_a_quick_tapper_last():
    def score_of(line):
        return score(Run.from_steps(DEALT, [(at, str(move)) for at, move in line]), 104)

    tapper = score_of(tapped_line(DEALT))
    weak, middling, strong = (score_of(bot_line(DEALT, level, "key")) for level in (1, 3, 5))
    assert 0 <= tapper < 40 < weak < middling < strong <= 100
    assert score(run_of(DEALT, LINE[:3]), 104) is None
    assert score(run_of(DEALT, LINE[:80]), 104) < score(run_of(DEALT, LINE), 104)
