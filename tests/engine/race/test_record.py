import json
import re
from dataclasses import replace

import pytest

from engine.game import DRAW, Move
from engine.race import RecordError, read_record, write_record
from engine.race import events as ev
from engine.race.commands import Adopt
from tests.conformance import SEED
from tests.support.story import T0, full_story

STORY = full_story()
RECORD = write_record(STORY.log)[0]
LINES = RECORD.splitlines()


def failure(text):
    with pytest.raises(RecordError) as caught:
        read_record(text)
    return caught.value.line, caught.value.reason


def first(kind):
    """The index of the first such event in the log. Its line is two further on."""
    return [type(event) for event in STORY.log].index(kind)


def edited(number, **changes):
    line = json.dumps(json.loads(LINES[number - 1]) | changes)
    return "\n".join([*LINES[: number - 1], line, *LINES[number:]])


def test_a_record_gives_its_match_back():
    assert read_record(RECORD) == STORY.race


def test_a_record_can_be_written_in_parts_and_stops_at_the_finish():
    story = full_story()
    story.when(Adopt("PARTY2"))
    head, check = write_record(story.log[:7])
    assert head + write_record(story.log[7:], check)[0] == RECORD


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param("\ufeff" + RECORD, id="byte order mark"),
        pytest.param(RECORD.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(RECORD.replace("\n", "\r"), id="CR"),
        pytest.param("\n" + RECORD.replace("\n", " \n\t\n"), id="blank lines"),
        pytest.param(RECORD.rstrip(), id="no final newline"),
        pytest.param(re.sub(r'(":\d+)(?=[,}])', r"\1.0", RECORD), id="whole numbers with a point"),
        pytest.param(
            "\n".join(
                json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False) for line in LINES
            ),
            id="rewritten by another JSON library",
        ),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert read_record(saved) == STORY.race


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        (ev.Moved, {"moves": ["c1-c2"]}, "no card there"),
        (ev.Moved, {"moves": ["t16-c4"]}, "was changed"),
        (ev.Moved, {"moves": ["t17-c4"]}, "not a move"),
        (ev.Moved, {"seat": 9}, "nobody has that seat"),
        (ev.Moved, {"seat": "0"}, "seat has a value that does not fit"),
        (ev.Moved, {"type": "teleported"}, "no known type"),
        (ev.Created, {"seed": SEED + "x"}, "commitment"),
        (ev.Created, {"match": "OTHER2"}, "another match"),
        (ev.Joined, {"name": "Eve"}, "was changed"),
        (ev.Joined, {"name": "\x1b[2J"}, "name has a value"),
        (ev.Joined, {"kind": "coach"}, "kind has a value that is not known"),
        (ev.Joined, {"kind": 7}, "kind has a value that does not fit"),
        (ev.Finished, {"standings": []}, "standings"),
    ],
)
def test_a_change_fails_with_its_line(kind, changes, cause):
    number = first(kind) + 2
    line, reason = failure(edited(number, **changes))
    assert line == number and cause in reason


def test_a_missing_or_doubled_line_is_found_wherever_it_is():
    for index in range(1, len(LINES) - 1):
        assert failure("\n".join(LINES[:index] + LINES[index + 1 :]))[0] == index + 1
        assert failure("\n".join(LINES[: index + 1] + LINES[index:]))[0] == index + 2


def test_lines_are_numbered_as_an_editor_shows_them():
    assert failure("\r\n\r\n" + edited(2, seed="x").replace("\n", "\r\n"))[0] == 4


def swap_places(finished):
    one, two, *rest = finished.standings
    return replace(finished, standings=(two._replace(place=1), one._replace(place=2), *rest))


@pytest.mark.parametrize(
    ("kind", "forge", "cause"),
    [
        (ev.Finished, swap_places, "standings"),
        (ev.Finished, lambda event: replace(event, reason="time_limit"), "the end"),
        (ev.Moved, lambda event: replace(event, moves=(Move("w", "f1"),)), "no card"),
        (ev.Moved, lambda event: replace(event, moves=(DRAW, DRAW)), "only be the last"),
        (ev.Moved, lambda event: replace(event, at=T0 - 1), "backward"),
        (ev.Moved, lambda event: replace(event, at=T0 + 10**8), "can't happen"),
        (ev.Moved, lambda event: replace(event, seat=2), "can't happen"),
        (ev.Started, lambda event: replace(event, at=event.at - 1), "can't happen"),
        (ev.Created, lambda event: replace(event, seed=f" {SEED}"), "normal form"),
    ],
)
def test_right_checksums_do_not_save_what_the_rules_forbid(kind, forge, cause):
    log, index = list(STORY.log), first(kind)
    log[index] = forge(log[index])
    with pytest.raises(RecordError, match=f"line {index + 2}: .*{cause}"):
        read_record(write_record(log)[0])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        pytest.param(" \n", 1, "empty", id="empty"),
        pytest.param("s-w\nw-c1\n", 1, "not a Skippy Race record", id="a list of moves"),
        pytest.param('{"format": "other"}', 1, "not a Skippy Race record", id="foreign"),
        pytest.param(edited(1, version=ev.REVISION + 1), 1, "newer version", id="newer format"),
        pytest.param(edited(1, rules=2), 1, "newer version", id="newer rules"),
        pytest.param(edited(1, version="1"), 1, "whole number", id="version as text"),
        pytest.param(edited(1, commitment="0" * 64), 1, "was changed", id="other commitment"),
        pytest.param(RECORD[:40], 1, "cut off", id="cut in the header"),
        pytest.param(RECORD[:-9], len(LINES), "cut off", id="cut in a line"),
        pytest.param("\n".join(LINES[:9]), 9, "cut off", id="cut between lines"),
        pytest.param(RECORD * 2, len(LINES) + 1, "more after the end", id="two in one"),
        pytest.param(RECORD * 2, len(LINES) + 1, "--into DIR", id="a party's export"),
    ],
)
def test_a_cut_off_or_foreign_file_is_named_as_that(text, line, cause):
    found, reason = failure(text)
    assert found == line and cause in reason


def test_nesting_of_any_depth_in_the_header_is_an_error_of_the_record():
    for depth in range(1, 1100):
        nested = LINES[0][:-1] + f',"match":{"[" * depth}{"]" * depth}}}'
        assert failure(nested)[0] == 1
