"""The fuzz targets on some inputs each, the same ones every time."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.game import NotationError, play_text
from tests.fuzz.strategies import altered, seeded, spliced
from tests.fuzz.targets import RECORD, TARGETS, notation, record
from tests.support.story import DEALT

WORDS = ["t1", "T16", "t17", "t٣", "c", "c1", "f", "f7", "s", "w", "draw", "-", "->", ">", " "]
WORDS += [",", ";", "#", "\n", "\r", "\t", "\0", "\u2028", "\ufeff", "İ"]


@pytest.mark.parametrize("name", TARGETS)
@seeded
@given(data=st.data())
def test_damaged_bytes_give_only_the_named_errors(name, data):
    run, samples = TARGETS[name]
    run(data.draw(spliced(samples)))


@seeded
@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_typed_moves_give_only_the_named_errors(words):
    notation("".join(words).encode())


@seeded
@given(altered(DEALT.board.to_json()))
def test_a_board_with_any_value_gives_only_the_named_errors(board):
    notation(json.dumps(board).encode())


@seeded
@given(altered([json.loads(line) for line in RECORD.splitlines()]))
def test_a_record_with_any_value_gives_only_the_named_errors(lines):
    record("\n".join(map(json.dumps, lines)).encode())


@pytest.mark.parametrize("filler", [" ", "-", " - ", "1", "["])
def test_a_huge_line_neither_hangs_nor_fills_the_message(filler):
    with pytest.raises(NotationError) as caught:
        play_text(DEALT, f"t1{filler * 500_000}!")
    assert len(str(caught.value)) < 100
    record(f"{RECORD.splitlines()[0]}\n{filler * 500_000}".encode())
