"""Events can gain fields and kinds: a later version is made from a copy of the engine, and run."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine import RecordError, read_record
from engine.race.events import EVENT_TYPES
from race_server.matches.match_log import MATCH_LOG
from race_server.runtime.event_log import NeedsUpgrade
from tests.promises.formats import FOLDER

LAST_NAME, LAST_KIND = list(EVENT_TYPES.items())[-1]
ADDITIONS = {
    "events.py": {
        "\nREVISION = ": "1 + ",
        'starts at this event\'s `at`."""\n\n    at: int\n': "    laps: int = 1\n",
        "    auto: bool\n": "    dragged: bool = False\n",
        "    penalty: int = 0\n": "    medal: str | None = None\n",
        "    ref: str | None = None\n": "    heat: int = 0\n",
        '"daily", "series"': ', "heat"',
        "class Imported:": "\n    at: int\n@dataclass(frozen=True)\nclass Cheered:",
        f'    "{LAST_NAME}": {LAST_KIND.__name__},\n': '    "cheered": Cheered,\n',
    },
    "settings.py": {"\n    # A new setting goes last.\n": "    teams_of: int = 0\n"},
}

LATER_VERSION = """
import json, sys
from dataclasses import replace
from pathlib import Path
from msgpack import unpackb
from engine.race import events as ev, fold, verify_record, write_record
from race_server.admin.backup_file import read_logs
from race_server.matches.match_log import MATCH_LOG

decode, encode = MATCH_LOG.decode, MATCH_LOG.encode

folder = Path(sys.argv[1])
logs = [entries for name, entries in read_logs(folder / "backup.gz") if name.startswith("match:")]
assert logs
for entries in logs:
    assert fold(map(decode, entries)).info.settings.teams_of == 0
    assert all(unpackb(encode(decode(entry))) == unpackb(entry) for entry in entries)
record = (folder / "record.jsonl").read_text(encoding="utf-8")
log = verify_record(record)[1]
assert write_record(log)[0] == record

def first(kind):
    return next(event for event in log if type(event) is kind)

created, finished, written = log[0], log[-1], []
for old, new in [
    (first(ev.Started), replace(first(ev.Started), laps=2)),
    (first(ev.Moved), replace(first(ev.Moved), dragged=True)),
    (first(ev.Started), ev.Cheered(first(ev.Started).at)),
    (created, replace(created, revision=ev.REVISION)),
    (created, replace(created, settings=created.settings._replace(teams_of=2))),
    (created, replace(created, origin=ev.Origin(heat=3))),
    (created, replace(created, origin=ev.Origin("heat"))),
    (finished, replace(finished, standings=(finished.standings[0]._replace(medal="gold"),))),
]:
    assert decode(encode(new)) == new
    text = write_record(new if event is old else event for event in log)[0]
    # Other rules give other standings, so only a record of the same revision still verifies.
    if old is created and new.revision == old.revision:
        assert verify_record(text)[1][0] == new
    written.append((encode(new).hex(), text))
print(json.dumps(written))
"""


def test_a_later_version_opens_version_1_and_this_one_asks_for_an_upgrade(tmp_path):
    source = Path(engine.__file__).parent
    shutil.copytree(source, tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    for name, additions in ADDITIONS.items():
        path = tmp_path / "engine" / "race" / name
        text = path.read_text(encoding="utf-8")
        for anchor, addition in additions.items():
            assert text.count(anchor) == 1, anchor
            text = text.replace(anchor, anchor + addition)
        path.write_text(text, encoding="utf-8")
    later = subprocess.run(
        [sys.executable, "-c", LATER_VERSION, FOLDER / "v1"],
        env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{source.parent}"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert later.returncode == 0, later.stderr
    for entry, record in json.loads(later.stdout):
        with pytest.raises(NeedsUpgrade, match="upgrade"):
            MATCH_LOG.decode(bytes.fromhex(entry))
        with pytest.raises(RecordError, match="upgrade"):
            read_record(record)
