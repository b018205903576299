"""Writes and verifies records: finished matches as JSON Lines, each line chained to the last."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from engine.game import commitment
from engine.game.dealing import RULES_VERSION
from engine.game.notation import numbered_lines
from engine.race.events import EVENT_TYPES, REVISION, Adopted, Created, Event, Finished
from engine.race.json_data import JSON_SCHEMA, from_plain, to_plain
from engine.race.record.audit import audited
from engine.race.state import Race
from engine.schema import UnknownData

RECORD_FORMAT = "skippy-record"

_NEWER = "this record needs a newer version of Skippy Race: upgrade to read it"
_CHANGED = "this line was changed, or the one before it is missing"
_TWO_RECORDS = ": another record. `skippy export LINK --into DIR` gives each a file of its own"
_TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
# 5.0 and 5 are one JSON value, and tools write either.
_DECODER = json.JSONDecoder(parse_float=lambda digits: to_plain(float(digits)))

Fault = Literal["foreign", "cut_off", "changed", "too_new"]


class RecordError(ValueError):
    """A record that is foreign, cut off or changed. `line` counts from 1."""

    def __init__(self, line: int, reason: str, fault: Fault = "changed") -> None:
        super().__init__(line, reason, fault)
        self.fault = fault
        self.line = line
        self.reason = reason

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


def write_record(events: Iterable[Event], check: str = "") -> tuple[str, str]:
    """The lines for `events`, up to the finish, and the `check` that the next lines follow."""
    lines = []
    for event in map(without_party, events):
        headers = [_header(event)] if isinstance(event, Created) else []
        for fields in (*headers, event_fields(event)):
            check = _checksum(check, fields)
            lines.append(json.dumps({**fields, "check": check}, separators=(",", ":")) + "\n")
        if isinstance(event, Finished):
            break
    return "".join(lines), check


def without_party(event: Event) -> Event:
    """An event as a record has it. A file gets passed around, and must not invite its reader."""
    return replace(event, party=None) if isinstance(event, Created | Adopted) else event


def read_record(text: str) -> Race:
    """Verify a record and give its finished match; raises `RecordError`."""
    return verify_record(text)[0]


def verify_record(text: str) -> tuple[Race, list[Event]]:
    """Check the seed against its commitment, every event against the rules, and the standings."""
    lines = numbered_lines(text.removeprefix("\ufeff"))
    number, header = _read_header(next(lines, (1, "")))
    if not _checksum_matches("", header):
        raise RecordError(number, _CHANGED)
    check = header["check"]
    race: Race | None = None
    events: list[Event] = []
    for number, line in lines:
        if race and race.info.finish:
            advice = _TWO_RECORDS if RECORD_FORMAT in line else ""
            raise RecordError(number, f"there is more after the end of the match{advice}")
        fields = _read_line(number, line)
        try:
            event = _read_event(fields)
            race = audited(race, event)
        except ValueError as error:
            newer = isinstance(error, UnknownData) and _checksum_matches(check, fields)
            raise RecordError(
                number, _NEWER if newer else str(error), "too_new" if newer else "changed"
            ) from None
        if isinstance(event, Created):
            if commitment(event.seed) != header.get("commitment"):
                raise RecordError(number, "the seed does not match its commitment")
            if event.match != header.get("match"):
                raise RecordError(number, "the header names another match")
            if event.revision != header["version"]:
                raise RecordError(number, "the header names another version")
        if not _checksum_matches(check, fields):
            raise RecordError(number, _CHANGED)
        check = fields["check"]
        events.append(event)
    if race is None or race.info.finish is None:
        raise RecordError(number, "the record is cut off: it ends before the match does", "cut_off")
    return race, events


def _header(created: Created) -> dict[str, Any]:
    return {
        "format": RECORD_FORMAT,
        "version": created.revision,
        "rules": RULES_VERSION,
        "match": created.match,
        "commitment": commitment(created.seed),
    }


def event_fields(event: Event) -> dict[str, Any]:
    """An event as JSON data, with its `type` and all its secrets."""
    fields = {"type": _TYPE_NAMES[type(event)], **JSON_SCHEMA.dump(event)}
    # Numbers are written as they will be read, so that both sides compute one checksum.
    written: dict[str, Any] = to_plain(fields)
    return written


def _checksum(previous: str, fields: dict[str, Any]) -> str:
    canonical = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256((previous + canonical).encode()).hexdigest()[:8]


def _checksum_matches(previous: str, line: dict[str, Any]) -> bool:
    """Whether a line's checksum is right for the line as written, whatever fields it has."""
    fields = {name: value for name, value in line.items() if name != "check"}
    try:
        return line.get("check") == _checksum(previous, fields)
    except RecursionError:
        return False


def _read_header(first: tuple[int, str]) -> tuple[int, dict[str, Any]]:
    number, line = first
    if not line:
        raise RecordError(number, "the file is empty", "foreign")
    header = _read_line(number, line) if RECORD_FORMAT in line else {}
    if header.get("format") != RECORD_FORMAT:
        raise RecordError(
            number,
            "this is not a Skippy Race record, whose first line is its JSON header",
            "foreign",
        )
    for name, known in (("version", REVISION), ("rules", RULES_VERSION)):
        version = header.get(name)
        if type(version) is not int or version < 1:
            raise RecordError(number, f"the header's {name} must be a whole number from 1")
        if version > known:
            raise RecordError(number, _NEWER, "too_new")
    if any(isinstance(value, list | dict) for value in header.values()):
        raise RecordError(number, "the header holds only text and numbers")
    return number, header


def _read_line(number: int, line: str) -> dict[str, Any]:
    try:
        fields = _DECODER.decode(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise RecordError(
            number, "this line is cut off or damaged: it is no whole JSON object", "cut_off"
        )
    return fields


def _read_event(line: dict[str, Any]) -> Event:
    name = line.get("type")
    if not isinstance(name, str) or name not in EVENT_TYPES:
        raise UnknownData("this is no known type of event")
    fields = {field: value for field, value in line.items() if field not in ("type", "check")}
    return without_party(from_plain(EVENT_TYPES[name], fields))
