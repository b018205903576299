"""The ways out for data, from a real server: the docs' own examples, exports and tables."""

import asyncio
import csv
import io
import json
import re
import shlex
import sys
from pathlib import Path

import duckdb
import msgpack
import pytest

from engine.game import Move, deal
from engine.race import read_record
from engine.race.record.move_rows import MoveRow
from race_server.matches.match_log import MATCH_LOG
from race_server.support.spreadsheet import as_text
from tests.conformance import SEED, WIN
from tests.race_server.archive.test_serving import archived
from tests.support.club import secret_line
from tests.support.command import complaint, skippy
from tests.support.docs import examples_with
from tests.support.server import ROOT, fetch
from tests.support.tournaments import seen, sign_up, tie
from tests.support.wire import lobby, race, record

FORMULA = '=Zoë,"李"'


async def run(*arguments):
    return await asyncio.to_thread(skippy, *arguments)


async def table(*arguments):
    result = await run(*arguments, "--format", "csv")
    assert result.status == 0 and result.out.startswith("\ufeff"), result
    return list(csv.DictReader(io.StringIO(result.out[1:])))


async def short_race(host, *guests, **settings):
    """The host plays a gesture of two moves, takes it back, and plays the first again."""
    code = await race(host, *guests, **settings)
    await host.ok("move", match=code, n=1, moves=["t1-c1", "s-w"])
    await host.ok("undo", match=code, n=2)
    await host.ok("move", match=code, n=3, moves=["t1-c1"])
    await host.ok("end", match=code)
    return code


async def test_the_page_leads_from_a_server_to_the_card_that_people_hesitate_on(
    node, wires, clock, tmp_path, monkeypatch
):
    ada = await wires(node, FORMULA)
    clock.stop()
    code, dealt = await race(ada, time_limit=86_400), deal(SEED)
    board, cards = dealt.board, []
    for move in map(Move.parse, WIN[:30]):
        board = dealt.play(board, move)
        cards.append(board.top(move.target))
    slow = next(card for card, move in zip(cards[1:], WIN[1:], strict=False) if move != "s-w")[0]
    for n, card in enumerate(cards):
        clock.skip(9 if card[0] == slow else 0.01)
        await ada.play(code, [WIN[n]], n)
    await ada.ok("resign", match=code)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKIPPY_DATA", str(tmp_path / "node"))
    for line in "".join(examples_with("--format csv >", "sh")).splitlines():
        line = line.replace("http://127.0.0.1:8420/", node.url).replace("K7QM3X", code)
        _, *arguments, _, file = shlex.split(line)
        Path(file).write_text((await run(*arguments)).out, "utf-8", newline="")
    first, second, *_ = duckdb.connect().sql(examples_with("'moves.csv'", "sql")[0]).fetchall()
    assert first[0] == slow and first[2] >= 9 > second[2]
    assert Path("moves.csv").read_bytes() == Path("one.csv").read_bytes()
    rows = duckdb.connect().sql("SELECT n, move, card, name FROM 'one.csv'").fetchall()
    assert rows == [(n + 1, WIN[n], card, f"'{FORMULA}") for n, card in enumerate(cards)]
    download = await asyncio.to_thread(fetch, f"{node.url}api/v1/results/{code}.csv")
    assert download == Path("standings.csv").read_bytes()
    names = duckdb.connect().sql("SELECT name FROM 'standings.csv'").fetchall()
    assert names == [(f"'{FORMULA}",)]


async def test_the_page_answers_who_has_improved_most(node, wires, clock, tmp_path, monkeypatch):
    ada, bo, cy = [await wires(node, name) for name in (FORMULA, "Bo", "Cy")]
    clock.stop()

    async def sprint(seconds, **settings):
        """Each player reaches the goal after that many seconds."""
        code = await race(*seconds, **{"seed": None, "goal": 26, "grace": 600} | settings)
        (_, line), now = await secret_line(node, code), 0
        for wire, finish in sorted(seconds.items(), key=lambda each: each[1]):
            clock.skip(finish - now)
            await wire.play(code, line)
            now = finish
        await ada.ok("result", match=code)  # it waits for the ledger, which the command reads

    for number in range(6):
        await sprint({ada: 200 - 25 * number, bo: 100 - 5 * number})
    await sprint({cy: 300})
    # None of these shows that Bo got better: a known deal, a tiny goal, and an inhuman time.
    for seconds, settings in ((30, {"seed": SEED}), (5, {"goal": 3}), (0, {})) * 2:
        await sprint({bo: seconds}, **settings)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKIPPY_DATA", str(tmp_path / "node"))
    (command,) = examples_with("results --all", "sh")
    _, *arguments, _, file = shlex.split(command)
    Path(file).write_text((await run(*arguments)).out, "utf-8", newline="")
    answer = duckdb.connect().sql(examples_with("'results.csv'", "sql")[0]).fetchall()
    assert [(name, races) for name, _, races, *_ in answer] == [(f"'{FORMULA}", 6), ("Bo", 6)]
    assert [row[-1] for row in answer] == [43, 16]


async def test_exports_say_what_kind_of_race_it_was(node, wires, clock, tmp_path):
    ada, bo = await wires(node), await wires(node, "Bo")
    code, store = await lobby(ada, bo, goal=26), ("--data", tmp_path / "node")
    await ada.ok("handicap", match=code, player=bo.player, goal=2)
    await ada.ok("start", match=code)
    await ada.play(code, WIN[:1])
    for n in range(1, 160, 2):
        await bo.ok("move", match=code, n=n, moves=[WIN[0]])
        await bo.ok("undo", match=code, n=n + 1)
    await bo.play(code, (await secret_line(node, code, 2))[1], n=160)
    await ada.ok("resign", match=code)
    rated = await race(ada, bo, seed=None, ranked=True)
    for wire in (ada, bo):
        await wire.ok("move", match=rated, n=1, moves=["s-w"])
        await wire.ok("resign", match=rated)
    for finished in (code, rated):
        await ada.ok("result", match=finished)  # it waits for the ledger, which the commands read

    columns = "name", "place", "goal", "penalty", "match_kind", "match_goal", "ranked"
    penalty = (await bo.ok("look", match=code))["standings"][0]["penalty"]
    expected = {
        ("Bo", "1", "2", str(penalty), "race", "26", "false"),
        ("Ada", "2", "26", "0", "race", "26", "false"),
    }
    assert penalty > 0
    for command in ("export", "results"):
        one, every = (
            await table(command, f"{node.url}m/{code}"),
            await table(command, "--all", *store),
        )
        for rows in (one, [row for row in every if row["match"] == code]):
            assert {tuple(row[column] for column in columns) for row in rows} == expected
        assert {row["ranked"] for row in every if row["match"] == rated} == {"true"}
    assert "either" in complaint(await run("results"), 2)
    assert (await run("admin", "void", rated, *store)).status == 0
    printed = await run("results", "--all", "--format", "json", *store)
    assert {row["match"] for row in json.loads(printed.out)} == {code} and "1 voided" in printed.err
    assert re.search(rf"{code} .* 1 +Bo#.* 2/2 ", (await run("results", "--all", *store)).out)


async def test_all_is_every_open_match_even_from_the_archive(launch, wires, clock, tmp_path):
    server = await launch(archive=str(tmp_path / "archive"), archive_after=1)
    ada, store = await wires(server), ("--data", tmp_path / "launched")
    old = await short_race(ada)
    await archived(server, clock, MATCH_LOG.name(old))
    daily = (await ada.ok("create", daily=True, countdown=0))["match"]
    await ada.ok("join", match=daily)
    await ada.ok("start", match=daily)
    await ada.ok("resign", match=daily)
    new, _ = await short_race(ada), await race(ada)
    assert "--archive" in (await run("export", "--all", *store)).err
    assert "either" in complaint(await run("export"), 2)

    store += ("--archive", tmp_path / "archive")
    rows = await table("export", "--all", *store)
    assert {row["match"] for row in rows} == {old, new} and tuple(rows[0]) == MoveRow._fields
    ours = [row for row in rows if row["match"] == old]
    moves = [("1", "t1-c1"), ("1", "s-w"), ("2", "undo"), ("3", "t1-c1")]
    assert [(row["n"], row["move"]) for row in ours] == moves
    assert (ours[1]["card"], ours[1]["think_ms"]) == (deal(SEED).stock[0], "0")
    assert (ours[2]["card"], ours[2]["home"]) == ("", "1")
    result = await run("export", "--all", "--into", tmp_path / "out", *store)
    assert "2 matches" in result.err and "1 match whose deal is still closed" in result.err
    assert (tmp_path / "out" / f"skippy-{old}.jsonl").read_text() == await record(ada, old)


async def test_a_series_a_party_and_a_tournament_have_tables_and_matches(
    node, wires, tmp_path, monkeypatch
):
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path / "home"))
    ada, bo = await wires(node, "Ada"), await wires(node, "007")
    made = await ada.ok("create", rounds=2, countdown=0)
    first, party = made["match"], f"{node.url}party/{made['party']}"
    assert "has finished yet" in complaint(await run("export", party))
    assert "not finished" in complaint(await run("results", f"{node.url}m/{first}"))
    codes = [first]
    for code in codes:
        for wire in (ada, bo):
            await wire.ok("join", match=code)
        await ada.ok("start", match=code)
        await ada.ok("move", match=code, n=1, moves=["s-w"])
        await ada.ok("end", match=code)
        if code == first:
            codes.append((await ada.ok("next_round", series=made["series"]))["match"])
    for link in (party, f"{node.url}s/{made['series']}", made["series"]):
        link = (link, "--server", node.url)
        rows = await table("results", *link)
        assert {(row["name"], row["race_2"]) for row in rows} == {("Ada", "1"), ("'007", "1")}
        assert [row["match"] for row in await table("export", *link)] == codes
    assert re.search(r"1 +007 +0 +0 +1 +1", (await run("results", party)).out)
    assert len((await ada.ok("party", party=made["party"]))["members"]) == 2
    await ada.ok("lock", match=codes[-1], locked=True)
    assert "members" in complaint(await run("results", party))
    assert (await bo.ok("results", code=made["party"]))["matches"] == codes

    sides = await short_race(ada, bo, teams=2)
    rows = await table("results", f"{node.url}m/{sides}")
    assert {(row["team"], row["team_place"]) for row in rows} == {("1", "1"), ("2", "1")}
    assert re.search(r" B +1\n", (await run("results", f"{node.url}m/{sides}")).out)

    cup = await sign_up(ada, ada, bo)
    await ada.ok("start_tournament", tournament=cup)
    final = (await seen(ada, cup, lambda state: state["match"]))["match"]
    await tie({final: [ada, bo]})
    state = await seen(ada, cup, lambda state: state["standings"])
    printed = await run("results", f"{node.url}t/{cup}", "--format", "json")
    assert json.loads(printed.out) == [
        x | {"result": x["result"]["text"]} for x in state["standings"]
    ]
    assert read_record((await run("export", f"{node.url}t/{cup}")).out).info.match == final


async def test_a_consumer_needs_only_the_documented_bytes(launch, store_options, wires):
    ada = await wires(await launch(store_options))
    code = await short_race(ada, bots=[1])
    where = [x / "skippy.db" if isinstance(x, Path) else x for x in store_options.values()]
    consumer = await asyncio.create_subprocess_exec(
        sys.executable, "-I", ROOT / "examples" / "consumer.py", *where, stdout=-1
    )
    lines = [json.loads(line) for line in (await consumer.communicate())[0].splitlines()]
    own = [line.get("move") or line["place"] for line in lines if line["player"] == ada.player]
    place = next(x for x in (await ada.ok("look", match=code))["standings"] if x["name"] == "Ada")
    assert own == ["t1-c1", "s-w", "undo", "t1-c1", place["place"]]


def test_the_documented_bytes_are_the_stores():
    (sample,) = examples_with("an array of 5", "text")
    entry = bytes.fromhex("".join(line[:27] for line in sample.splitlines()))
    assert list(map(str, MATCH_LOG.decode(entry).moves)) == ["t3-t7", "s-w"]
    assert MATCH_LOG.encode(MATCH_LOG.decode(entry)) == entry and len(msgpack.unpackb(entry)) == 5


@pytest.mark.parametrize("name", ["=1+1", "+1", "-a", "@x", "＝1", '"=1', "007", "1/2", "true"])
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"
    assert as_text(f"Zoë {name}") == f"Zoë {name}"
    assert as_text("a;=1") == "a;'=1"
