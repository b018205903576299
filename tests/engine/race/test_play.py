import pytest

from engine.game import DRAW, Move
from engine.race import RaceLimits
from engine.race import events as ev
from engine.race.commands import End, Leave, Play, Resign, Undo
from tests.support.story import DEALT, LINE, T0, racing

PARK, PARK_ANOTHER = Move("t1", "c1"), Move("t2", "c2")
ILLEGAL = Move("c4", "c3")


def test_a_move_changes_its_own_seat_only():
    story = racing()
    story.wait(700)
    assert story.play("bo", PARK, DRAW) == [ev.Moved(T0 + 700, 1, (PARK, DRAW), False)]
    run = story.seat("bo").run
    assert run.board == DEALT.play_all(DEALT.board, [PARK, DRAW])
    assert (run.n, run.moves, run.actions.last.drawn) == (1, 2, DEALT.stock[0])
    assert story.seat("ada").run.board == DEALT.board


@pytest.mark.parametrize("moves", [(ILLEGAL,), (PARK, ILLEGAL), (PARK, ILLEGAL, DRAW)])
def test_a_gesture_with_an_illegal_move_is_refused_whole(moves):
    story = racing()
    assert story.refused(Play("bo", 1, moves), "no card there") == "illegal_move"
    assert story.seat("bo").run.board == DEALT.board


@pytest.mark.parametrize("after", ["w-c1", "w-f1", "w-t1", "s-w"])
def test_no_refusal_tells_of_an_undrawn_card(after):
    command = Play("bo", 1, (DRAW, Move.parse(after)))
    assert racing().refused(command, "only be the last") == "bad_request"


def test_a_gesture_needs_a_move():
    assert racing().refused(Play("bo", 1, ())) == "bad_request"


def test_gestures_and_games_are_bounded():
    story = racing(limits=RaceLimits(gesture_moves=2, seat_actions=1))
    assert story.refused(Play("bo", 1, (PARK, PARK_ANOTHER, DRAW)), "2 moves") == "limit"
    story.play("bo", PARK, PARK_ANOTHER)
    assert story.refused(Undo("bo", 2), "1 actions") == "limit"
    assert story.when(Resign("bo")) == [ev.Resigned(T0, 1)]


def test_a_retry_does_nothing_twice_also_after_the_finish():
    story = racing()
    sent = [Play("bo", 1, (DRAW,)), Undo("bo", 2), Play("bo", 3, (PARK,), auto=True)]
    assert [len(story.when(command)) for command in sent * 2] == [1, 1, 1, 0, 0, 0]
    story.when(End("ada"))
    assert [story.when(command) for command in sent] == [[], [], []]
    first, second, _ = story.seat("bo").run.actions
    assert (first.drawn, second.undone_to) == (DEALT.stock[0], DEALT.board)


@pytest.mark.parametrize(
    "command",
    [
        Play("bo", 1, (PARK,)),
        Play("bo", 1, (DRAW,), auto=True),
        Undo("bo", 1),
        Play("bo", 3, (DRAW,)),
        Play("bo", 0, (DRAW,)),
        Play("bo", -1, (DRAW,)),
    ],
)
def test_any_other_wrong_number_is_out_of_order(command):
    story = racing()
    story.play("bo", DRAW)
    assert story.refused(command, "number 2") == "out_of_order"


def test_a_refusal_uses_no_number_so_what_was_sent_behind_it_fails():
    story = racing()
    assert story.refused(Play("bo", 1, (ILLEGAL,))) == "illegal_move"
    assert story.refused(Play("bo", 2, (DRAW,))) == "out_of_order"


def test_one_undo_takes_back_a_gesture_with_its_autoplay():
    story = racing()
    story.play("bo", DRAW)
    before = story.seat("bo").run.board
    story.play("bo", PARK)
    story.play("bo", PARK_ANOTHER, auto=True)
    assert story.when(Undo("bo", 4)) == [ev.Undone(T0, 1)]
    run = story.seat("bo").run
    assert (run.board, run.moves, list(run.gestures)) == (before, 3, [(DRAW,)])


def test_an_undone_draw_is_back_in_the_stock():
    story = racing()
    story.play("bo", DRAW)
    story.when(Undo("bo", 2))
    assert story.seat("bo").run.board == DEALT.board
    assert story.refused(Play("bo", 3, (Move("w", "c1"),))) == "illegal_move"
    assert story.refused(Undo("bo", 3), "nothing to undo") == "illegal_move"


def test_a_long_game_can_be_undone_to_the_opening():
    story = racing()
    for move in LINE[:100]:
        story.play("bo", move)
    for n in range(101, 201):
        story.when(Undo("bo", n))
        assert list(story.seat("bo").run.gestures) == [(move,) for move in LINE[: 200 - n]]
    assert story.seat("bo").run.board == DEALT.board


def test_safe_undo_never_goes_back_past_a_draw():
    story = racing(undo="safe")
    story.play("bo", DRAW)
    story.play("bo", PARK)
    assert story.when(Undo("bo", 3)) == [ev.Undone(T0, 1)]
    assert story.refused(Undo("bo", 4), "a draw") == "forbidden"
    story.play("bo", PARK, auto=True)
    assert story.refused(Undo("bo", 5), "a draw") == "forbidden"


def test_undo_can_be_off():
    story = racing(undo="off")
    story.play("bo", PARK)
    assert story.refused(Undo("bo", 2), "undo is off") == "forbidden"


@pytest.mark.parametrize("command", [Resign("bo"), Leave("bo")])
def test_a_player_who_stops_keeps_the_cards_home(command):
    story = racing()
    story.play_until("bo", 4)
    assert story.when(command) + story.when(command) == [ev.Resigned(T0, 1)]
    n = story.seat("bo").run.n
    for late in (Play("bo", n + 1, (LINE[n],)), Undo("bo", n + 1)):
        assert story.refused(late, "you have resigned") == "wrong_phase"
    story.when(Resign("ada"))
    assert story.results() == [("bo", "resigned", 4), ("ada", "resigned", 1)]


def test_a_finisher_cannot_lose_the_result():
    story = racing(goal=2)
    story.play_until("bo", 2)
    for command in (Undo("bo", story.seat("bo").run.n + 1), Resign("bo")):
        assert story.refused(command, "you have finished") == "wrong_phase"
    assert story.when(Leave("bo")) == []
