"""The fuzz targets on a few hundred inputs each, the same ones every time."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.game import NotationError, play_text
from tests.fuzz.targets import RECORD, TARGETS, notation, record
from tests.support.story import DEALT

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

WORDS = ["t1", "T16", "t17", "t٣", "c", "c1", "f", "f7", "s", "w", "draw", "-", "->", ">", " "]
WORDS += [",", ";", "#", "\n", "\r", "\t", "\0", "\u2028", "\ufeff", "İ"]
SCALARS = [None, True, -1, 0, 1, 2**53, 0.5, 1e308, float("nan"), "", "\ud800", "s-w", "7C", "ada"]
values = st.recursive(
    st.sampled_from(SCALARS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@st.composite
def spliced(draw, sample):
    start = draw(st.integers(0, len(sample)))
    return sample[:start] + draw(st.binary(max_size=8)) + sample[start + draw(st.integers(0, 80)) :]


@st.composite
def altered(draw, value):
    """`value` with one part, at any depth, replaced or removed."""
    if not isinstance(value, dict | list) or not value:
        return draw(values)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    choice = draw(st.integers(0, 5))
    if choice == 0:
        del copy[key]
    else:
        copy[key] = draw(values if choice == 1 else altered(copy[key]))
    return copy


@pytest.mark.parametrize("name", TARGETS)
@seeded
@given(data=st.data())
def test_damaged_bytes_give_only_the_named_errors(name, data):
    run, samples = TARGETS[name]
    run(data.draw(st.sampled_from(samples).flatmap(spliced)))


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
