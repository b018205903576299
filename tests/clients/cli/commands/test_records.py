import json
import re

import pytest

from engine.game import Board, Move, deal
from engine.race import Origin, Settings, advance, begin, write_record
from engine.race.commands import Join, Play, Resign, Start
from engine.race.events import Created
from tests.conformance import SEED, WIN
from tests.support.boards import careless_line
from tests.support.command import complaint, skippy

MARKUP = "[/b] Bo"


@pytest.fixture(scope="module")
def record():
    """Ada wins at a move a second, while the other plays carelessly and gives up."""
    events = [Created(0, "K7QM3X", "ada", SEED, Settings(countdown=0), Origin(), True, True, 190)]
    careless = careless_line(deal(SEED))
    commands = [(0, Join("ada", "Ada")), (0, Join("bo", MARKUP)), (0, Start("ada"))]
    commands += [(n * 1000, Play("ada", n, (Move.parse(m),))) for n, m in enumerate(WIN, 1)]
    commands += [(n * 900, Play("bo", n, (move,))) for n, move in enumerate(careless, 1)]
    commands.append((len(careless) * 900, Resign("bo")))
    race = begin(events[0])
    for at, command in sorted(commands, key=lambda timed: timed[0]):
        race, more = advance(race, command, at)
        events += more
    return write_record(events)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verify_shows_the_standings(record, encoding):
    result = skippy("verify", "-", stdin=record.replace("\n", "\r\n").encode(encoding))
    assert result.status == 0
    assert re.search(rf"1 +Ada +{len(WIN) // 60}:{len(WIN) % 60:02} +104 +{len(WIN)}", result.out)
    assert re.search(rf"2 +{re.escape(MARKUP)} +resigned", result.out)


@pytest.mark.parametrize(
    ("old", "new"),
    [(f'"{WIN[5]}"', '"c1-t1"'), (f'"seed":"{SEED}"', '"seed":"x"'), ('"home":104', '"home":103')],
    ids=["move", "seed", "standing"],
)
def test_a_change_fails_with_its_line(record, old, new):
    line = record[: record.index(old)].count("\n") + 1
    result = skippy("verify", "-", stdin=record.replace(old, new, 1).encode())
    assert f"standard input: line {line}:" in complaint(result)


def test_a_cut_off_or_foreign_file_is_named_as_that(record):
    assert "cut off" in complaint(skippy("verify", "-", stdin=record[:2000].encode()))
    assert "not a Skippy Race record" in complaint(skippy("verify", "-", stdin=b"a,b\n1,2\n"))


def test_review_as_json_has_a_rescue_that_wins(record):
    found = json.loads(skippy("review", "-", "--json", stdin=record.encode()).out)
    ada, bo = found["players"]
    assert (found["par"], ada["moves"], ada["rescue"]) == (190, len(WIN), None)
    board, line = Board.from_json(bo["rescue"]["board"]), map(Move.parse, bo["rescue"]["line"])
    assert deal(SEED).play_all(board, line).won


def test_review_reads_well_at_80_columns(record, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "race.jsonl").write_text(record)
    text = skippy("review", tmp_path / "race.jsonl", "--player", MARKUP.upper()).out
    assert "Par is 190 moves" in text and f"{MARKUP} at " in text and "Score" in text
    assert re.search(r"^Ada +(\d+ +){7}104$", text, re.MULTILINE)
    assert max(map(len, text.splitlines())) <= 80


def test_review_of_a_stranger_lists_the_players(record):
    result = skippy("review", "-", "--player", "Cy", stdin=record.encode())
    assert f"which had: Ada, {MARKUP}" in complaint(result)


def test_a_missing_file_is_not_taken_for_a_code(tmp_path):
    assert "No such file" in complaint(skippy("review", tmp_path / "race.jsonl"))
