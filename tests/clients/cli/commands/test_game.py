import json

import pytest

from engine.game import deal
from tests.conformance import SEED, WIN
from tests.support.command import complaint, skippy

LINE = "\n".join(WIN) + "\n"


def test_deal_prints_the_opening_board_as_json():
    result = skippy("deal", f" {SEED.upper()}", "--json")
    assert json.loads(result.out) == deal(SEED).board.to_json()


def test_deal_shows_each_pile_under_its_name():
    *_, names, a, b, c, d = skippy("deal", SEED).out.splitlines()
    columns = {
        name: tuple(pile) for name, *pile in zip(*map(str.split, (names, a, b, c, d)), strict=True)
    }
    assert columns == {f"t{n}": deal(SEED).board.pile(f"t{n}") for n in range(1, 17)}


def test_an_empty_seed_is_refused():
    assert "the seed is empty" in complaint(skippy("deal", " "))


def test_check_gives_the_position_that_the_moves_reach():
    board = deal(SEED).board.play(("s", "w"), deal(SEED).stock[0])
    assert json.loads(skippy("check", SEED, "-", "--json", stdin=b"draw").out) == {
        "won": False,
        "home": 1,
        "board": board.to_json(),
        "legal": [str(move) for move in board.legal_moves()],
    }


@pytest.mark.parametrize(
    "saved",
    [
        LINE.encode("utf-8-sig"),
        LINE.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + LINE.encode("utf-16-be"),
        LINE.replace("\n", "\n\n").upper().strip().encode(),
        LINE.encode("utf-16-le"),
        f"# Zoë’s line\n{LINE}".encode("cp1252"),
    ],
    ids=["bom", "powershell", "big-endian", "blank lines and capitals", "no bom", "ansi"],
)
def test_check_reads_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "moves.txt").write_bytes(saved)
    assert skippy("check", SEED, tmp_path / "moves.txt") == (
        0,
        "Won: all 104 cards are home.\n",
        "",
    )


def test_a_bad_move_is_named_with_its_line():
    result = skippy("check", SEED, "-", "--json", stdin=b"draw\n\nc1-c2\n")
    assert "line 3: c1-c2: there is no card there" in complaint(result)


def test_an_escape_sequence_in_a_file_does_not_reach_the_terminal(tmp_path):
    assert "\x1b" not in complaint(skippy("check", SEED, tmp_path / "\x1b[2J"))


def test_a_file_that_is_no_text_is_refused():
    refusal = complaint(skippy("check", SEED, "-", stdin=b"\x89PNG\r\n"))
    assert "line 1" in refusal and "is not a move" in refusal


def test_a_missing_file_is_named(tmp_path):
    assert "gone.txt: No such file" in complaint(skippy("check", SEED, tmp_path / "gone.txt"))


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setenv("SKIPPY_FILE_MEGABYTES", "1")
    assert skippy("check", SEED, "-", stdin=b" " * 2**20).status == 0
    assert "larger than 1 MB" in complaint(skippy("check", SEED, "-", stdin=b" " * (2**20 + 1)))
    monkeypatch.setenv("SKIPPY_FILE_MEGABYTES", "lots")
    assert "whole number" in complaint(skippy("check", SEED, "-"), status=2)


def test_solve_prints_only_a_line_that_wins():
    solved = skippy("solve", "friday")
    assert solved.err == ""
    assert json.loads(skippy("check", "friday", "-", "--json", stdin=solved.out.encode()).out)[
        "won"
    ]
