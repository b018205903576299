"""What is fuzzed. A target takes any bytes, and raises only where the code under test is wrong."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from engine.game import Board, IllegalMove, NotationError, play_text
from engine.race import RecordError, fold, timelines, verify_record, write_record
from engine.race.events import EVENT_TYPES
from engine.race.json_data import from_plain
from engine.race.record.audit import audited
from tests.conformance import WIN
from tests.support.story import DEALT, full_story

LOG = full_story().log
RECORD = write_record(LOG)[0]


class Target(NamedTuple):
    run: Callable[[bytes], None]
    samples: list[bytes]


def notation(data):
    """A file of moves, and a board in JSON."""
    text = data.decode(errors="surrogateescape")
    try:
        board = play_text(DEALT, text)
    except (IllegalMove, NotationError) as error:
        assert str(error).startswith("line ")
    else:
        assert Board.from_json(board.to_json()) == board
    with suppress(NotationError):
        board = Board.from_json(_json_or_none(text))
        for move in board.legal_moves():
            assert board.play(move).take_back(move) == board


def record(data):
    text = data.decode(errors="surrogateescape")
    try:
        race, events = verify_record(text)
    except RecordError as error:
        assert 1 <= error.line <= 1 + text.count("\n") + text.count("\r")
    else:
        assert fold(events) == race
    _forged_record(text)


def _forged_record(text):
    """Checksums stop a fuzzer at its first change, so audit each line as a forger would have it."""
    race, events = None, []
    for fields in map(_json_or_none, text.split("\n")):
        if isinstance(fields, dict) and (kind := EVENT_TYPES.get(str(fields.pop("type", "")))):
            fields.pop("check", None)
            with suppress(ValueError):
                event = from_plain(kind, fields)
                race = audited(race, event)
                events.append(event)
        if race and race.info.finish:
            assert verify_record(write_record(events)[0]) == (race, events)
            assert len(timelines(race)) == len(race.info.finish.standings)
            return


def _json_or_none(text):
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


TARGETS = {
    "notation": Target(
        notation,
        [
            "\n".join(WIN).encode(),
            b"Draw; w c, T1 > c2  # parked\r\n\r\nc2 -> f\n",
            json.dumps(DEALT.board.to_json()).encode(),
        ],
    ),
    "record": Target(record, [RECORD.encode()]),
}
