"""What the docs show to the authors of programs is run."""

import ast
import asyncio
import doctest
import json
import re

from websockets.asyncio.client import connect

import engine
from clients.sdk import Client
from tests.support.docs import examples_with, page_with
from tests.support.needs import need
from tests.support.server import ROOT, eventually


def test_the_engines_page_runs_and_has_every_public_name(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = page_with(">>> from engine import")
    examples = doctest.DocTestParser().get_doctest(page, {}, "the engine's page", None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert tried and not failed
    assert set(engine.__all__) <= set(re.findall(r"\w+", page))


async def test_the_sdks_tournament_example_plays_to_the_end(node, capsys):
    (sample,) = examples_with("cup.heats()", "python")
    play = "await seat.until(lambda: seat.dealt); await seat.resign()"
    program = compile(
        sample.replace("...", play), "the example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    )
    async with Client(node.url) as owner, Client(node.url, name="Bo") as client:
        cup = await owner.tournaments.create("Cup", countdown=0, goal=2)
        await cup.add_bot(5)
        names = {"client": client, "link": str(owner.link(cup.code, "tournament"))}
        playing = asyncio.create_task(eval(program, names))
        await eventually(lambda: "cup" in names)
        await cup.start()
        await asyncio.wait_for(playing, 60)
    assert "name='Bo', place=2" in capsys.readouterr().out


def shows(sample, value):
    """Whether all that the sample has is in the value."""
    if isinstance(sample, dict) and isinstance(value, dict):
        return all(key in value and shows(each, value[key]) for key, each in sample.items())
    if isinstance(sample, list) and isinstance(value, list):
        return len(sample) == len(value) and all(map(shows, sample, value))
    return sample in ("…", value)


async def test_the_sample_exchange_is_what_a_server_says(node):
    page = page_with('> {"type": "hello"')
    code, unread, frame = "K7QM3X", [], {}
    async with connect(f"ws{node.url.removeprefix('http')}ws", proxy=None) as socket:
        for direction, text in re.findall(r"^([<>]) (.*)", page, re.MULTILINE):
            if direction == ">":
                await socket.send(text.replace("K7QM3X", code))
                continue
            sample = json.loads(text)
            key = "id" if "id" in sample else "type"
            while not (frame := next((x for x in unread if x.get(key) == sample[key]), None)):
                unread.append(json.loads(await asyncio.wait_for(socket.recv(), 30)))
            code = frame.get("match", code)
            assert shows(json.loads(text.replace("K7QM3X", code)), frame), (text, frame)
    assert frame["type"] == "finished"


async def test_the_javascript_player_wins_a_sprint_and_resigns_a_full_race(node):
    command = need("node"), "--experimental-websocket", ROOT / "examples" / "player.mjs"
    async with Client(node.url) as client:
        for goal, ending in ((5, "finished"), (104, "resigned")):
            seat = await client.join(await client.create(seed="friday", countdown=0, goal=goal))
            await seat.ready()
            player = await asyncio.create_subprocess_exec(
                *command,
                str(seat.link if goal == 5 else seat.invite),
                stdout=asyncio.subprocess.PIPE,
            )
            await asyncio.wait_for(seat.until(lambda seat=seat: seat.racing), 30)
            await seat.resign()
            printed, _ = await player.communicate()
            await seat.until(lambda seat=seat: seat.phase == "finished")
            row = seat.standings[0]
            assert (row.name, row.kind, row.status) == ("Node", "bot", ending)
            assert printed.decode() == f"Place 1 of 2, with {row.home} cards home\n"
