"""What players and operators see of matches that have moved to the archive."""

import asyncio
import contextlib

from engine.game import DRAW
from engine.race.settings import DAY
from race_server.matches.match_log import MATCH_LOG
from race_server.store.archive import ArchiveError
from race_server.store.archive.bucket import Bucket
from race_server.store.archive.store import is_archived
from tests.conformance import SEED, WIN
from tests.support.command import complaint, skippy
from tests.support.s3_server import BUCKET, S3Server
from tests.support.server import running
from tests.support.wire import eventually, race, record


async def finished(host, *guests, **settings):
    code = await race(host, *guests, goal=8, **settings)
    await host.play(code, WIN[:5])
    await host.ok("end", match=code)
    return code


async def archived(server, clock, *logs):
    """Let time pass until these logs have nothing in the store."""

    async def moved():
        clock.skip(20)
        stored = {name async for name in server.node.store.log_names(trimmed=False)}
        return stored.isdisjoint(logs)

    await eventually(moved)


@contextlib.contextmanager
def outage(monkeypatch):
    """Calls to the archive hang until the block ends. Gives the list of them."""
    calls, over = [], asyncio.Event()

    @contextlib.asynccontextmanager
    async def hanging(bucket, timeout):
        calls.append(bucket)
        await over.wait()
        raise ArchiveError("the archive gave no answer")
        yield

    with monkeypatch.context() as patch:
        patch.setattr(Bucket, "_reaching", hanging)
        yield calls
    over.set()


async def test_an_evening_goes_on_from_the_archive(
    store_options, launch, wires, clock, tmp_path, monkeypatch
):
    settings = {"archive": str(tmp_path / "archive"), "archive_after": 60}
    first = await launch(store_options, **settings)
    ada, bo = await wires(first), await wires(first, "Bo")
    code = await finished(ada, bo, key="k")
    text, party = await record(ada, code), (await ada.ok("look", match=code))["party"]
    await archived(first, clock, MATCH_LOG.name(code))
    assert not await is_archived(first.node.store, f"party:{party}")
    await ada.ok("chat", match=code, text="still here")
    await asyncio.gather(ada.close(), bo.close())
    await archived(first, clock, MATCH_LOG.name(code), f"party:{party}")

    bare = await wires(await launch(store_options), token=ada.token)
    assert "--archive" in (await bare.ask("look", match=code))["message"]
    again = {"key": "k", "seed": SEED, "countdown": 0, "goal": 8}
    assert "--archive" in (await bare.ask("create", **again))["message"]
    await finished(bare)

    second = await launch(store_options, **settings)
    ada = await wires(second, token=ada.token)
    assert (await ada.ok("create", **again))["match"] == code
    assert await record(ada, code) == text
    assert (await ada.ok("look", match=code))["chat"][-1]["text"] == "still here"
    assert code in [each["match"] for each in (await ada.ok("history"))["matches"]]
    await ada.ok("review", match=code)
    await ada.ok("create", ghosts=code)
    rematch = (await ada.ok("rematch", match=code))["match"]
    await ada.ok("join", match=rematch)
    await ada.ok("start", match=rematch)
    await eventually(lambda: second.node.store.count("party-snapshots"))

    # The race in the party that was archived moves to a new node, while the archive hangs.
    with outage(monkeypatch) as calls:
        third = await launch(store_options, **settings)
        ada, waiting = await wires(third, token=ada.token), await wires(third, token=bo.token)
        await eventually(lambda: calls)
        asked = await waiting.send("look", match=code)
        await eventually(lambda: len(calls) > 1)
        await ada.ok("join", match=rematch)
        await ada.play(rematch, [str(DRAW)] * 3)
        await ada.refused("not_found", "look", match="ZZZZZZ")
        await finished(ada)
    refusal = await waiting.reply(asked)
    assert refusal["code"] == "unavailable" and "archive" in refusal["message"]


async def test_a_quick_race_needs_no_archive_and_a_sealed_deal_stays(
    launch, wires, clock, tmp_path
):
    server = await launch(archive=str(tmp_path / "archive"), archive_after=0)
    clock.skip(DAY - clock() / 1000 % DAY)
    ada = await wires(server)
    daily = (await ada.ok("create", daily=True))["match"]
    lobby = (await ada.ok("quick"))["match"]
    await ada.ok("join", match=daily)
    await ada.ok("start", match=daily)
    clock.skip(30)
    await ada.ok("resign", match=daily)
    clock.skip(3 * 3600)
    await archived(server, clock, MATCH_LOG.name(lobby))
    assert not await is_archived(server.node.store, MATCH_LOG.name(daily))
    (tmp_path / "archive").rename(tmp_path / "away")
    assert (await (await wires(await launch(), "Bo")).ok("quick"))["match"] != lobby


async def test_backup_restore_rebuild_import_and_retention(wires, clock, tmp_path):
    data, archive, backup = tmp_path / "data", tmp_path / "archive", tmp_path / "backup"
    async with running({"data": data}, clock=clock, archive=str(archive), archive_after=0) as one:
        ada = await wires(one)
        code = await finished(ada)
        (tmp_path / "record").write_text(text := await record(ada, code), "utf-8")
        await archived(one, clock, MATCH_LOG.name(code))
    clock.skip(2 * DAY)

    def run(*arguments):
        return asyncio.to_thread(skippy, *arguments)

    for command in (("backup", backup), ("rebuild",), ("import", tmp_path / "record")):
        assert "--archive" in complaint(await run(*command, "--data", data))
        assert (await run(*command, "--data", data, "--archive", archive)).status == 0
    wrong = await run("rebuild", "--data", data, "--archive", "s3://key:secret@bucket")
    assert "secret" not in complaint(wrong, status=2)
    elsewhere = await run("backup", tmp_path / "part", "--data", data, "--archive", tmp_path / "no")
    assert elsewhere.status == 1 and MATCH_LOG.name(code) in elsewhere.err

    assert (await run("restore", backup, "--data", tmp_path / "whole")).status == 0
    async with running({"data": tmp_path / "whole"}, clock=clock) as server:
        assert await record(await wires(server, token=ada.token), code) == text
    small = {"data": tmp_path / "small", "archive": str(tmp_path / "new")}
    restored = await run("restore", backup, "--data", small["data"], "--archive", small["archive"])
    assert restored.status == 0 and list((tmp_path / "new").glob(f"match/{code}/*"))
    async with running(small, clock=clock, retention_days=3) as server:
        ada = await wires(server, token=ada.token)
        assert await record(ada, code) == text
        clock.skip(2 * DAY)
        await eventually(lambda: not list((tmp_path / "new").glob("match/*/*")))
        await ada.refused("not_found", "record", match=code)


async def test_on_s3(launch, wires, clock, tmp_path, monkeypatch, caplog):
    with S3Server(tmp_path / "s3") as s3:
        for name, value in s3.env.items():
            monkeypatch.setenv(name, value)
        settings = {"archive": f"s3://{BUCKET}/club", "archive_after": 60}
        server = await launch(**settings)
        ada = await wires(server)
        code = await finished(ada)
        text = await record(ada, code)
        await archived(server, clock, MATCH_LOG.name(code))
        assert len(s3.paths(f"club/match/{code}")) == 1
        assert await record(await wires(await launch(**settings), token=ada.token), code) == text

        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test-key-wrong")
        locked_out = await wires(await launch(**settings), token=ada.token)
        await locked_out.refused("unavailable", "record", match=code)
        logged = str([getattr(each, "fields", None) for each in caplog.records])
        assert "S3 answered" in logged and "test-key" not in logged

        await server.node.store.delete_log(MATCH_LOG.name(code))
        assert s3.paths(f"club/match/{code}") == []
    await finished(ada)
