"""Version 1's own SDK and reader of records, against this server and its downcasts."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

from engine.race import commands as cmd
from engine.race import verify_record, write_record
from engine.race.downcasts import LEVELS, downcast, downcast_level
from engine.race.events import REVISION
from engine.race.settings import DAY
from race_server.admin.importing import import_match
from tests.conformance import WIN
from tests.engine.race.test_properties import any_settings, meddle
from tests.support.club import skip_to_noon
from tests.support.server import fetch
from tests.support.story import Story
from tests.support.wire import race, record

HERE = Path(__file__).parent
FIRST_SDK = os.environ | {"PYTHONPATH": str(HERE.parent / "data" / "first-sdk.zip")}
READER = """
import json, sys
from engine import read_record, timelines
races = map(read_record, json.load(sys.stdin))
print(json.dumps([[[x.who.player, x.place, x.run.steps()] for x in timelines(r)] for r in races]))
"""


async def test_a_program_of_version_1_plays_and_reads_every_kind_of_match(node, clock):
    skip_to_noon(clock)
    program = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", HERE / "first_client.py", node.url),
        env=FIRST_SDK,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    await program.stdout.readline()
    clock.skip(2 * DAY)
    await program.communicate(b"\n")
    assert program.returncode == 0


async def test_only_those_who_ask_get_version_2_and_both_forms_are_one_match(node, wires):
    ada = await wires(node)
    code = await race(ada)
    await ada.play(code, WIN[:3])
    await ada.ok("end", match=code)
    texts = (await ada.ok("record", match=code))["text"], await record(ada, code)
    for version, text in enumerate(texts, 1):
        finished, events = verify_record(text)
        assert finished.table.revision == version
        assert not await import_match(node.node.store, finished, events, 0)
        url = f"{node.url}api/v1/matches/{code}/record?version={version}"
        assert json.loads(await asyncio.to_thread(fetch, url))["text"] == text


def decided(*lobby, then=(), revision=REVISION, **settings):
    """A race after those commands, in which no two places are equal."""
    story = Story("ada", "bo", revision=revision, **settings)
    for command in (cmd.NameHosts(("ada",)), *lobby, cmd.Start("ada")):
        story.wait(10)
        story.when(command)
    for home, seat in enumerate(story.race.seats.values(), 2):
        story.play_until(seat.who.player, home)
    for command in (*then, cmd.End("ada")):
        story.when(command)
    return story


def meddled(seed):
    chance = Random(seed)
    story = Story(revision=REVISION, **any_settings(chance) | {"teams": None})
    meddle(story, chance, chance.choice([15, 40, 120]))
    story.wait(2000 * DAY)
    return story


def test_version_1_verifies_every_downcast_and_finds_the_same_games_and_places():
    ready = cmd.Ready("ada", True), cmd.Ready("bo", True)
    cases = [
        (1, decided(*ready)),
        (1, decided(cmd.HandOver("ada", "bo"), cmd.Join("cy", "Cy"), cmd.Kick("ada", "cy"))),
        (1, decided(revision=1)),
        (2, decided(cmd.Await(("cy",)), *ready, cmd.Join("cy", "Cy"))),
        (2, decided(ready[1], cmd.ChangeSettings("ada", {"goal": 52}), ready[1])),
        (3, decided(cmd.Lock("ada"), cmd.Join("cy", "Cy", returning=True))),
        (4, decided(cmd.NameHosts(("ada", "di")), cmd.Connect("di", "first"))),
        (None, decided(teams=2)),
        (None, decided(then=[cmd.Kick("ada", "bo")])),
        (None, decided(then=[cmd.Join("cy", "Cy"), cmd.Join("di", "Di")])),
    ]
    assert [downcast_level(story.log) for _, story in cases] == [level for level, _ in cases]
    assert {level for level, _ in cases} == {*LEVELS, None}

    records, games = [], []
    for story in (*(story for _, story in cases), *map(meddled, range(60))):
        if level := downcast_level(story.log):
            records.append(write_record(downcast(story.log, level))[0])
            rows = story.table.finish.standings
            games.append([[x.player, x.place, story.seat(x.player).run.steps()] for x in rows])
    assert len(records) > 15
    read = subprocess.check_output(
        [sys.executable, "-P", "-c", READER], env=FIRST_SDK, input=json.dumps(records), text=True
    )
    assert read.strip() == json.dumps(games)
