import pytest

from engine.game import IllegalMove, Move, NotationError, deal, play_text, read_move
from tests.conformance import SEED, WIN
from tests.support.boards import laid_out

BOARD = laid_out(t3="8C", t4="7H", c1="2D", f1="7C", f5="7H")


@pytest.mark.parametrize("typed", ["t3-t7", "T3-T7", "t3 t7", "t3>t7", "t3 -> t7", " t3\tT7 "])
def test_a_move_may_be_typed_in_many_ways(typed):
    assert read_move(typed, BOARD) == Move("t3", "t7")


@pytest.mark.parametrize(
    ("typed", "exact"), [("Draw", "s-w"), ("t3 f", "t3-f1"), ("t4-F", "t4-f6"), ("t3>c", "t3-c2")]
)
def test_short_forms(typed, exact):
    assert str(read_move(typed, BOARD)) == exact


@pytest.mark.parametrize(
    "typed", ["", "t3", "t3t7", "t0-t1", "t3-t17", "t03-t7", "t٣-t7", "f-t1", "t3-t", "t1-t2-t3"]
)
def test_text_that_is_no_move(typed):
    with pytest.raises(NotationError):
        read_move(typed, BOARD)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("t1 f", "no foundation takes"), ("t1 c", "no cell is free"), ("t2 f", "no card there")],
)
def test_a_short_form_with_nowhere_to_go(typed, reason):
    with pytest.raises(IllegalMove, match=reason):
        read_move(typed, laid_out(t1="9C", c1="2C", c2="2D", c3="2H", c4="2S"))


@pytest.mark.parametrize("text", ["T3-T7", "t3 t7", "draw", "t3-f", "t3-t7 "])
def test_the_wire_takes_only_the_exact_form(text):
    with pytest.raises(NotationError):
        Move.parse(text)


@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", ", ", ";", ",\n\n", " # so; far, ok\n"])
def test_a_saved_game_may_be_laid_out_in_many_ways(between):
    assert play_text(deal(SEED), between.join(WIN).upper()).won


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        ("c1  c2", IllegalMove, "line 4: c1 c2: there is no card there"),
        ("t1-t99", NotationError, "line 4: t99 is not a place"),
    ],
)
def test_a_bad_move_is_named_with_its_line(bad, error, message):
    with pytest.raises(error, match=message):
        play_text(deal(SEED), f"# my game\r\ndraw\r\n\r\ndraw, {bad}\r\ndraw")
