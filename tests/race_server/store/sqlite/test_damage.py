"""A page of the file is overwritten with zeros, as by a failing disk."""

import asyncio
import contextlib
import random
import shutil

import apsw
import pytest

from race_server.matches.codes import kind_of
from race_server.store import EMPTY, Append, Head, Row, StoreDamaged, open_store
from race_server.store.base import PENDING_JOBS
from tests.conformance import WIN
from tests.support.server import running
from tests.support.stores import add_at_end
from tests.support.wire import eventually, race

PAGE = 4096
LOGS = {f"match:{n:03}": [b"%03d:%03d" % (n, i) * 8 for i in range(30)] for n in range(24)}


def pages_of(folder, table, kind="leaf"):
    query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
    with contextlib.closing(apsw.Connection(str(folder / "skippy.db"))) as db:
        return [page for (page,) in db.execute(query, (table, kind))]


def zero(folder, *pages):
    with (folder / "skippy.db").open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * PAGE)
            file.write(bytes(PAGE))


@pytest.fixture
async def sound(tmp_path):
    store = await open_store(data=tmp_path / "sound")
    await store.append([Append(log, EMPTY, entries) for log, entries in LOGS.items()])
    await store.close()
    return tmp_path / "sound"


async def readable(store):
    """The logs that are listed and whole. Any other that is listed must say that it is damaged."""
    listed = [name async for name in store.log_names("match:")]
    assert listed == sorted(set(listed))
    assert listed == [name async for name in store.log_names("match:", trimmed=False)]
    whole = []
    for log, entries in LOGS.items():
        with contextlib.suppress(StoreDamaged):
            assert (await store.read(log)).entries == entries
            whole.append(log)
    assert set(whole) < set(listed)
    return whole


async def test_whichever_page_of_entries_is_lost_the_other_logs_are_read(sound, tmp_path, opened):
    for page in pages_of(sound, "entries"):
        folder = shutil.copytree(sound, tmp_path / str(page))
        zero(folder, page)
        assert len(await readable(await opened(data=folder, read_only=True))) >= len(LOGS) - 4


@pytest.mark.parametrize("lost", ["the first page", "the root"])
async def test_entries_are_found_without_the_pages_that_lead_to_them(tmp_path, opened, lost):
    rng = random.Random(1)
    logs = {f"log:{n:03}": [rng.randbytes(60) for _ in range(4)] for n in range(300)}
    logs["log:100"].append(rng.randbytes(20_000))
    store = await open_store(data=tmp_path)
    await store.append([Append(log, EMPTY, entries) for log, entries in logs.items()])
    await store.put("index", [Row("member", 1, b"value")])
    await store.close()
    page = 1 if lost == "the first page" else pages_of(tmp_path, "entries", "internal")[0]
    # As after a crash, the write-ahead log has a change that the file lacks.
    with contextlib.closing(apsw.Connection(str(tmp_path / "skippy.db"))) as db:
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        logs["log:000"][0] = bytes(60)
        db.execute("UPDATE entries SET entry = zeroblob(60) WHERE log = 'log:000' AND position = 1")
    zero(tmp_path, page)

    store, found = await opened(data=tmp_path, read_only=True), {}
    assert [name async for name in store.log_names()] == list(logs)
    for log in logs:
        with contextlib.suppress(StoreDamaged):
            found[log] = (await store.read(log)).entries
    assert found == {log: logs[log] for log in found} and "log:000" in found
    assert len(found) == len(logs) if page == 1 else len(logs) > len(found) > 250
    with pytest.raises(StoreDamaged):
        await store.get("index", ["member"])


async def test_logs_between_lost_pages_are_listed(sound, opened):
    zero(sound, *pages_of(sound, "entries")[::5])
    assert len(await readable(await opened(data=sound))) >= len(LOGS) // 2


async def test_a_damaged_log_does_not_fail_its_batch(sound, opened):
    zero(sound, pages_of(sound, "entries")[0])
    store = await opened(data=sound)
    bad, *_, good = LOGS
    none, head = await store.heads([bad, good])
    outcomes = await store.append([Append(bad, EMPTY, [b"x"]), Append(good, head, [b"x"])])
    assert none is None and [type(each) for each in outcomes] == [StoreDamaged, Head]


@pytest.mark.parametrize("table", ["turns", "hints"])
async def test_a_table_that_every_append_uses_is_replaced(sound, opened, table):
    zero(sound, *pages_of(sound, table))
    store = await opened(data=sound)
    assert isinstance((await store.append([Append("new", EMPTY, [b"x"])]))[0], Head)


async def test_the_match_is_refused_as_damaged_and_others_play_on(launch, wires, tmp_path):
    folder = tmp_path / "data"
    server = await launch({"data": folder})
    ada = await wires(server)
    codes = sorted([await race(ada) for _ in range(4)])
    store, log = server.node.store, f"match:{codes[1]}"
    await add_at_end(store, log, *[b"filler" * 20] * 200)
    copy = tmp_path / "copy"
    copy.mkdir()
    with contextlib.closing(apsw.Connection(str(folder / "skippy.db"))) as db:
        db.execute("VACUUM INTO ?", (str(copy / "skippy.db"),))
    leaves, content = pages_of(copy, "entries"), (copy / "skippy.db").read_bytes()
    filled = [x for x in leaves if b"filler" in content[(x - 1) * PAGE : x * PAGE]]
    zero(copy, filled[3])
    ada = await wires(await launch({"data": copy}))
    await ada.refused("damaged", "join", match=codes[1])
    await ada.ok("join", match=codes[-1])
    await ada.play(codes[-1], WIN[:2])


@pytest.mark.parametrize("table", ["index_rows", "index_order", "index_spans"])
async def test_indexes_with_a_lost_page_are_made_anew(launch, wires, tmp_path, table):
    folder = tmp_path / "data"
    async with running({"data": folder}) as server:
        ada, bo = await wires(server), await wires(server, "Bo")
        finished, going = await race(ada, bo), await race(ada, bo)
        await ada.ok("end", match=finished)
        history = (await ada.ok("history"))["matches"]
        await server.node.store.put("names", [Row(f"{n}", n, b"Zebedee" * 20) for n in range(99)])
    zero(folder, *pages_of(folder, table, "internal")[:1] or pages_of(folder, table)[:1])

    server = await launch({"data": folder})
    ada, store = await wires(server, token=ada.token), server.node.store
    await ada.ok("join", match=going)
    await ada.play(going, WIN[:2])
    await eventually(lambda: is_rebuilt(store))
    assert (await ada.ok("history"))["matches"] == history != []
    assert len((await ada.ok("parties"))["parties"]) == 2
    await store.purge()
    cat = await asyncio.create_subprocess_exec("cat", *folder.iterdir(), stdout=-1)
    assert b"Zebedee" not in (await cat.communicate())[0]


async def is_rebuilt(store):
    return not await store.count(PENDING_JOBS)


async def test_a_lost_page_does_not_make_every_code_seem_taken(sound, opened):
    zero(sound, pages_of(sound, "entries")[0])
    store = await opened(data=sound)
    assert await store.heads(["alias:FREE"]) == [None]
    assert [await kind_of(store, code) for code in ("FREE", "000")] == [None, "match"]
