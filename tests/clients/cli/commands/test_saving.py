"""Commands that only read, on a damaged store, and backups that are stopped or run out of room."""

import asyncio
import json
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from race_server.admin.backup_file import read_logs
from race_server.club.entries import Renamed
from race_server.club.entry_codec import encode
from race_server.store import Append, open_store
from race_server.store.archive.archiver import move_to_archive
from tests.conformance import WIN
from tests.race_server.store.sqlite.test_damage import pages_of, zero
from tests.support.command import complaint, skippy
from tests.support.redis_faults import full
from tests.support.redis_groups import Replicated
from tests.support.seeding import SeededSecrets
from tests.support.server import ROOT, SkippingClock, running
from tests.support.steady_server import wait_patiently
from tests.support.wire import Wires, race

MATCHES, RENAMES = 6, 120


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Finished races, of which two are in the archive, and a ledger of several pages.

    The codes decide what shares a page, so they are the same in every run.
    """
    folder, clock = tmp_path_factory.mktemp("sound"), SkippingClock()
    clock.stop()

    async def play():
        options = {"data": folder / "data", "archive": str(folder / "archive")}
        async with running(options, clock=clock) as server, Wires() as wires:
            ada, store = await wires(server), server.node.store
            for number in range(MATCHES):
                code = await race(ada, goal=2)
                await ada.play(code, WIN[:2])
                await ada.ok("result", match=code)
                if number < 2:
                    assert await move_to_archive(store.live, store.files, f"match:{code}")
            await ada.ok("leaderboard")
        store = await open_store(data=folder / "data")
        names = [encode(Renamed(n, "a" * 20, f"Name {n:50}")) for n in range(RENAMES)]
        await store.append([Append("ledger", *await store.heads(["ledger"]), names)])
        await store.close()

    with pytest.MonkeyPatch.context() as patch:
        SeededSecrets().install(patch.setattr)
        wait_patiently(patch.setattr)
        asyncio.run(play())
    return folder


@pytest.fixture
def site(sound, tmp_path):
    shutil.copytree(sound, tmp_path, dirs_exist_ok=True)
    return "--data", tmp_path / "data", "--archive", tmp_path / "archive"


def exported(result):
    lines = map(json.loads, result.out.splitlines())
    return {line["match"] for line in lines if line.get("type") == "created"}


def test_whichever_page_is_lost_the_rest_is_saved_and_restores(sound, site, tmp_path):
    file, data = tmp_path / "backup", tmp_path / "data"
    assert skippy("backup", file, *site).status == 0
    whole, codes = dict(read_logs(file)), exported(skippy("export", "--all", *site))
    assert len(codes) == MATCHES
    for page in pages_of(sound / "data", "entries"):
        shutil.copytree(sound / "data", data, dirs_exist_ok=True)
        zero(data, page)
        file.unlink()
        result = skippy("backup", file, *site)
        saved = dict(read_logs(file))
        assert result.status == 1 and len(saved) > 1
        for name, entries in whole.items():
            assert saved.get(name) == entries or name in result.err, name
        assert len(saved["ledger"]) > RENAMES / 3
        result = skippy("export", "--all", *site)
        assert all(code in result.err for code in codes - exported(result))
        assert result.status == 1 or exported(result) == codes
        result = skippy("admin", "players", *site)
        assert "a" * 20 in result.out and result.status == bool(result.err)
        assert ("ledger" in result.err) == (saved["ledger"] != whole["ledger"])
        for _ in range(1 + ("server" not in saved)):
            assert skippy("restore", file, "--data", tmp_path / f"new-{page}").status == 0


@pytest.mark.parametrize("harm", ["garbled", "unreadable", "away"])
def test_a_bad_archive_loses_only_its_own_logs_and_no_earlier_backup(site, tmp_path, harm):
    file, archive = tmp_path / "backup", tmp_path / "archive"
    skippy("backup", file, *site)
    earlier, (copy, other) = file.read_bytes(), sorted(archive.rglob("*.gz"))
    copy.unlink()
    if harm == "garbled":
        copy.write_bytes(b"garbled")
    elif harm == "unreadable":
        copy.symlink_to(copy)
    else:
        shutil.rmtree(archive)
        archive.touch()
    lost = [copy.parent.name, other.parent.name][: 1 + (harm == "away")]
    for _ in range(2):
        result = skippy("backup", file, *site)
        assert result.status == 1 and all(code in result.err for code in lost)
        assert sum(name.startswith("match:") for name, _ in read_logs(file)) == MATCHES - len(lost)
        assert [each.read_bytes() for each in tmp_path.glob("backup.*")] == [earlier]
    result = skippy("export", "--all", *site)
    assert result.status == 1 and len(exported(result)) == MATCHES - len(lost)


def test_a_mistyped_archive_is_named_and_leaves_an_erasure_to_be_finished(site, tmp_path):
    mistyped = *site[:-1], tmp_path / "achrive"
    assert "no such folder" in skippy("backup", tmp_path / "backup", *mistyped).err
    player = json.loads(skippy("results", "--all", "--format", "json", *site).out)[0]["player"]
    assert "no such folder" in skippy("admin", "erase", player, "--yes", *mistyped).err
    assert "under way" in skippy("admin", "log", *site).out


def test_a_code_that_is_no_matchs_is_explained(site):
    assert "a party's code" in skippy("admin", "end", "ZZZZZZ", *site).err


def command(*arguments, before="", **options):
    program = f"{before}\nimport sys\nfrom clients.cli.main import run\nsys.exit(run(sys.argv[1:]))"
    line = [sys.executable, "-B", "-c", program, *map(str, arguments)]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, "a full disk"])
def test_a_backup_that_is_stopped_leaves_the_earlier_one_and_nothing_else(site, tmp_path, stop):
    file = tmp_path / "backups" / "nightly"
    file.parent.mkdir()
    file.touch(0o666)
    assert skippy("backup", file, *site).status == 0
    assert file.stat().st_mode & 0o777 == 0o600
    earlier = file.read_bytes()
    if stop == "a full disk":
        limit = len(earlier) // 2, resource.RLIM_INFINITY
        before = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, {limit})"
        status, saying = 1, "can't write"
    else:
        before = f"""import os, signal
from race_server.admin import snapshot
signal.signal(signal.SIGINT, signal.default_int_handler)
snapshot._logs_named = lambda *_: os.kill(os.getpid(), {stop.value}) or ()"""
        status, saying = 128 + stop, "is as it was"
    result = command("backup", file, *site, before=before)
    assert result.returncode == status and saying in result.stderr and "Trace" not in result.stderr
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == earlier


def test_reading_changes_no_file(site, tmp_path):
    def files():
        return {x: x.read_bytes() for x in (tmp_path / "data").iterdir()}

    before = files()
    for reading in ("admin matches", "admin players", "admin log", "export --all"):
        assert skippy(*reading.split(), *site).status == 0
    assert skippy("backup", tmp_path / "backup", *site).status == 0
    assert files() == before
    (tmp_path / "empty").mkdir()
    assert "empty" in complaint(skippy("backup", tmp_path / "backup", "--data", tmp_path / "empty"))
    assert not list((tmp_path / "empty").iterdir())


def test_reading_works_on_a_full_redis_and_on_a_replica(site, tmp_path):
    first, again = tmp_path / "first", tmp_path / "again"
    skippy("backup", first, *site)
    with Replicated(tmp_path / "redis") as group:
        assert skippy("restore", first, "--redis", group.url).status == 0
        group.wait_for_replicas()
        with full(group.primary):
            for url in (group.url, group.replicas[0].url):
                assert len(exported(skippy("export", "--all", "--redis", url))) == MATCHES
                for reading in (("backup", again), ("admin", "matches"), ("admin", "players")):
                    assert skippy(*reading, "--redis", url).status == 0
                assert dict(read_logs(again)) == dict(read_logs(first))
