import asyncio
import gzip
import secrets
from dataclasses import replace

import msgpack
import pytest

from clients.sdk import Refused
from engine.race import write_record
from engine.race.events import Said
from race_server.matches.match_log import MATCH_LOG
from race_server.store import EMPTY, Append, open_store
from tests.support.club import Club, on_each_store
from tests.support.command import complaint, skippy
from tests.support.story import Story, full_story


def flags(options):
    if "data" in options:
        return "--data", options["data"]
    return "--redis", options["redis"], "--redis-prefix", options["prefix"]


async def run(*arguments):
    return await asyncio.to_thread(skippy, *arguments)


async def succeeds(*arguments):
    result = await run(*arguments)
    assert result.status == 0, result.err
    return result.out


async def evening(club):
    """Something of every kind. Gives a function that reads it all back from a club."""
    ada, bo, phone = await club.players("Ada", "Bo", "Phone")
    series = await ada.request("create", rounds=2, countdown=0)
    await club.play(series["match"], bo, ada)
    code = await club.ranked_race(ada, bo)
    await club.daily(bo)
    await phone.club.link_device((await ada.club.link_code()).code)
    await bo.club.rename("Bob")
    running, _ = await club.start(await ada.create(countdown=0), ada, bo)
    running.play("s-w")
    await running.settled()

    async def read_back(club):
        client = await club.player("Ada", token=phone.token)
        pages = client.club
        return [
            *(await pages.leaderboard(), await pages.daily(), await pages.archive()),
            *(await pages.profile(), await pages.history(), await pages.result(code)),
            await pages.series(series["series"]),
            await client.record(code),
            (await client.request("create", daily=True))["commitment"],
            (await client.join(running.code)).board,
        ]

    return read_back


@on_each_store
async def test_a_backup_of_a_running_server_restores_to_the_other_store(club, tmp_path, redis_url):
    read_back, file = await evening(club), tmp_path / "backup"
    other = {"data": tmp_path / "restored"}
    if "data" in club.options:
        other = {"redis": redis_url, "prefix": secrets.token_hex(4)}
    assert "Backed up 10 logs" in await succeeds("backup", file, *flags(club.options))
    assert "Restored 10 logs" in await succeeds("restore", file, *flags(other))
    assert "Left 10 logs alone" in await succeeds("restore", file, *flags(other))
    async with Club(other, club.clock) as restored:
        await restored.add_node()
        assert await read_back(restored) == await read_back(club)


@on_each_store
async def test_a_rebuild_beside_running_servers_gives_the_same_pages(club):
    read_back = await evening(club)
    before = await read_back(club)
    await succeeds("rebuild", *flags(club.options))
    assert await read_back(club) == before
    for name in [name async for name in club.store.index_names()]:
        await club.store.delete_index(name)
    assert "5 matches" in await succeeds("rebuild", *flags(club.options))
    assert await read_back(club) == before


async def test_a_rebuild_counts_what_the_ledger_lacks_and_names_a_damaged_match(club):
    ada, bo = await club.players("Ada", "Bo")
    await club.ranked_race(ada, bo)
    await club.ranked_race(bo, ada)
    before = await ada.club.profile()
    assert len(before.chart) == 2
    await club.store.delete_log("ledger")
    await club.store.append([Append("match:K7QM3X", EMPTY, [b"\xc1"])])
    result = await run("rebuild", *flags(club.options))
    assert result.status == 1 and "K7QM3X" in result.err
    assert await ada.club.profile() == before


@pytest.fixture
def record(tmp_path):
    (tmp_path / "race.jsonl").write_text(write_record(full_story().log)[0], encoding="utf-8")
    return tmp_path / "race.jsonl"


async def test_an_imported_match_replays_and_counts_nowhere(club, record, tmp_path):
    result = await run("import", tmp_path / "missing", record, *flags(club.options))
    assert result.status == 1 and "missing" in result.err and "K7QM3X imported" in result.out
    assert "was there already" in await succeeds("import", record, *flags(club.options))
    ada = await club.player("Ada")
    # The store has all of it. A reader who was not in the match gets all but its private chat.
    log = full_story().log
    stored = (await club.store.read(MATCH_LOG.name("K7QM3X"))).entries
    assert [MATCH_LOG.decode(entry) for entry in stored[: len(log)]] == log
    hidden = {"name": "", "text": "(private)", "key": None}
    shown = [replace(each, **hidden) if isinstance(each, Said) else each for each in log]
    assert await ada.record("K7QM3X") == write_record(shown)[0]
    await succeeds("rebuild", *flags(club.options))
    assert (await ada.club.result("K7QM3X")).players == []
    assert (await club.store.read("ledger")).entries == []
    with pytest.raises(Refused, match="over"):
        await ada.join("K7QM3X")


async def test_an_import_never_replaces_a_match(record, tmp_path):
    await succeeds("import", record, "--data", tmp_path)
    forged = Story("ada").start()
    forged.wait(1_200_000)
    record.write_text(write_record(forged.log)[0], encoding="utf-8")
    assert "another match has the code" in complaint(
        await run("import", record, "--data", tmp_path)
    )


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (lambda data: data[:-20], "cut off or damaged"),
        (lambda data: data[:-8] + bytes(8), "cut off or damaged"),
        (lambda data: b"", "not a Skippy Race backup"),
        (lambda data: b"name,score\n", "not a Skippy Race backup"),
        (gzip.decompress, "gzip it again"),
        (lambda data: gzip.compress(msgpack.packb(["skippy-backup", 2])), "newer version"),
    ],
)
async def test_a_bad_backup_is_named_and_nothing_is_written(record, tmp_path, spoil, saying):
    file = tmp_path / "backup"
    await succeeds("import", record, "--data", tmp_path)
    await succeeds("backup", file, "--data", tmp_path)
    file.write_bytes(spoil(file.read_bytes()))
    assert saying in complaint(await run("restore", file, "--data", tmp_path / "new"))
    store = await open_store(data=tmp_path / "new")
    assert [name async for name in store.log_names()] == []
    await store.close()


async def test_neither_a_file_nor_a_store_is_overwritten(record, tmp_path):
    first, second, file = tmp_path / "first", tmp_path / "second", tmp_path / "backup"
    for data in (first, second):
        await succeeds("import", record, "--data", data)
    assert "is no backup" in complaint(await run("backup", record, "--data", first))
    assert "no folder" in complaint(await run("backup", file, "--data", tmp_path / "typo"))
    await succeeds("backup", file, "--data", first)
    assert "another server's data" in complaint(await run("restore", file, "--data", second))


async def test_a_restore_into_the_store_that_was_backed_up_says_that_it_undid_nothing(
    record, tmp_path
):
    data, file = tmp_path / "data", tmp_path / "backup"
    await succeeds("import", record, "--data", data)
    store = await open_store(data=data)
    await store.append([Append(name, EMPTY, [b"1", b"2"]) for name in ("lost", "cut", "grown")])
    await succeeds("backup", file, "--data", data)
    for name in ("lost", "cut"):
        await store.delete_log(name)
    (head,) = await store.heads(["grown"])
    await store.append([Append("cut", EMPTY, [b"1"]), Append("grown", head, [b"3"])])
    assert (await succeeds("restore", file, "--data", data)).splitlines() == [
        f"Added 1 log from {file}, and completed 1.",
        "Left 3 logs alone, which the store already had.",
        "A restore undoes nothing: to go back to the backup, restore into a new store.",
    ]
    assert [head.length for head in await store.heads(["lost", "cut", "grown"])] == [2, 2, 3]
    await store.close()


async def test_a_flag_wins_over_the_other_stores_variable(record, tmp_path, redis_url, monkeypatch):
    both = await run("import", record, "--data", tmp_path, "--redis", redis_url)
    assert "not both" in complaint(both, status=2)
    monkeypatch.setenv("SKIPPY_REDIS", redis_url)
    await succeeds("import", record, "--data", tmp_path)
    assert (tmp_path / "skippy.db").exists()
