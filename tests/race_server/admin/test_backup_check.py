"""`skippy backup --check`, and the hosting page's nightly scripts."""

import asyncio
import os
import re
import sys
from pathlib import Path

import msgpack
import pytest

from race_server.admin.backup_file import read_logs, writing
from tests.support.command import complaint, skippy
from tests.support.docs import examples_with
from tests.support.server import ROOT, come_to_rest
from tests.support.wire import race

# Stands in for Docker: it runs the container's commands here, with a folder for its volume.
DOCKER = """#!/bin/sh
exec $(echo "$*" | sed "s|site:||; s| /data/| $VOLUME/|; s|^compose ||; s|^exec -T site ||")
"""


async def run(*arguments):
    return await asyncio.to_thread(skippy, *arguments)


@pytest.fixture
async def played(node, wires):
    ada = await wires(node)
    code = await race(ada)
    await ada.ok("resign", match=code)
    await come_to_rest(node)
    return code


async def test_a_check_finds_what_a_restore_or_a_server_would(played, tmp_path, monkeypatch):
    file, spoilt = tmp_path / "backup", tmp_path / "spoilt"
    assert (await run("backup", file, "--data", tmp_path / "node")).status == 0
    monkeypatch.setenv("SKIPPY_DATA", str(tmp_path / "nowhere"))
    whole, logs, match = file.read_bytes(), dict(read_logs(file)), f"match:{played}"
    result = await run("backup", "--check", file)
    assert result.status == 0 and "matches 1, results 1, parties 1" in result.out
    assert file.read_bytes() == whole and not (tmp_path / "nowhere").exists()

    assert "can't read" in complaint(await run("backup", "--check", spoilt))
    flipped = whole[:-20] + bytes([whole[-20] ^ 1]) + whole[-19:]
    for content, said in ((whole[:-3], "cut off"), (flipped, "damaged"), (b"", "not a Skippy")):
        spoilt.write_bytes(content)
        assert said in complaint(await run("backup", "--check", spoilt))
    for change, said in (
        ({match: logs[match][1:]}, match),
        ({match: logs[match][:2]}, "takes these back"),
        ({"ledger": [b"\xc1"]}, "ledger"),
        ({"server": None}, "server"),
        ({"server": [msgpack.packb((99, b""))]}, "upgrade"),
    ):
        spoilt.unlink()
        with writing(spoilt) as add:
            for log in (logs | change).items():
                if log[1]:
                    add(log)
        result = await run("backup", "--check", spoilt)
        assert result.status == 1 and said in result.err and "sound" not in result.out


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/data/formats/*/*backup*")), ids=str)
def test_the_backups_of_earlier_releases_are_sound(file):
    assert skippy("backup", "--check", file).status == 0


@pytest.mark.parametrize("number", [0, 1], ids=["plain", "compose"])
async def test_the_nightly_script_leaves_a_sound_backup_and_says_nothing(played, tmp_path, number):
    script = examples_with("#!/bin/sh", "sh")[number]
    script = re.sub("/var/backups/skippy|/srv/skippy-race", str(tmp_path), script)
    script = script.replace("/var/lib/skippy", str(tmp_path / "node"))
    (docker := tmp_path / "docker").write_text(DOCKER)
    docker.chmod(0o700)
    (volume := tmp_path / "volume").mkdir()
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "VOLUME": str(volume), "SKIPPY_DATA": str(tmp_path / "node")}
    shell = await asyncio.create_subprocess_exec("sh", "-c", script, env=env, stdout=-1, stderr=-2)
    assert ((await shell.communicate())[0], shell.returncode) == (b"", 0)
    (file,) = tmp_path.glob("*.backup")
    assert f"match:{played}" in dict(read_logs(file))
