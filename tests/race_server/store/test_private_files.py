"""Only the owner can read the store, the archive and the terminal's files."""

import os
import shutil
from pathlib import Path

import pytest

from clients.cli.profile import preferences
from clients.cli.profile.identity import load_identity
from race_server.store import EMPTY
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import with_archive
from tests.support.stores import add

RELEASED = Path(__file__).parents[2] / "data" / "formats" / "v2"


@pytest.fixture(autouse=True)
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    return {x.name for x in (folder, *folder.rglob("*")) if x.stat().st_mode & 0o077}


def open_up(folder):
    for each in (folder, *folder.rglob("*")):
        each.chmod(0o755 if each.is_dir() else 0o644)


async def archive_a_log(opened, data, archive):
    store = with_archive(await opened(data=data), str(archive))
    await store.files.prepare()
    await add(store, "match:NEW", EMPTY, b"chat")
    assert await move_to_archive(store.live, store.files, "match:NEW")
    return store


async def test_new_files(tmp_path, opened, monkeypatch):
    await archive_a_log(opened, tmp_path / "new/data", tmp_path / "new/archive")
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path / "new/terminal"))
    preferences.remember("servers", "wss://example.org")
    load_identity()
    assert len(list(tmp_path.rglob("skippy.db*"))) == 3
    assert open_to_others(tmp_path / "new") == set()


async def test_an_earlier_releases_files(tmp_path, opened, monkeypatch):
    shutil.copy(RELEASED / "skippy.db", tmp_path)
    shutil.copytree(RELEASED / "archive", tmp_path / "archive")
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path))
    preferences.remember("servers", "wss://example.org")
    load_identity()
    open_up(tmp_path)
    await archive_a_log(opened, tmp_path, tmp_path / "archive")
    load_identity()
    assert open_to_others(tmp_path) == set()


@pytest.mark.parametrize("kind", ["other files", "sticky", "home"])
async def test_a_folder_that_is_not_ours_stays_open(tmp_path, opened, monkeypatch, kind):
    (folder := tmp_path / "shared").mkdir()
    if kind == "other files":
        (folder / "notes.txt").touch()
    elif kind == "sticky":
        folder.chmod(0o1777)
    else:
        monkeypatch.setenv("HOME", str(folder))
    before = open_to_others(folder)
    await archive_a_log(opened, folder, folder)
    assert open_to_others(folder) == before and "shared" in before


@pytest.mark.parametrize("by", ["a scrub", "retention"])
async def test_a_draft_that_a_crash_left_in_the_archive_is_deleted(tmp_path, opened, by):
    store = await archive_a_log(opened, tmp_path, tmp_path)
    (file,) = tmp_path.glob("match/NEW/*")
    draft = Path(shutil.copy(file, f"{file}#1"))
    await (
        store.delete_old_copies("match:NEW") if by == "a scrub" else store.delete_log("match:NEW")
    )
    assert not draft.exists() and file.exists() == (by == "a scrub")
