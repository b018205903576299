"""Unpacks an earlier commit from git's history, so that its server can be measured beside ours."""

import subprocess
from pathlib import Path

from benchmarks.servers import ROOT

LAST_RELEASE = "1bf18b5"


class MissingCommitError(Exception):
    """The commit can't be unpacked. The message is the reason that git or the system gave."""


def unpack(commit: str, folder: Path) -> None:
    """Write the commit's files into `folder`, which exists."""
    try:
        archive = _run("git", "archive", "--end-of-options", commit)
        _run("tar", "-x", "-C", str(folder), given=archive)
    except FileNotFoundError as error:
        raise MissingCommitError(f"{error.filename} is not installed") from error
    except subprocess.CalledProcessError as error:
        raise MissingCommitError(error.stderr.decode(errors="replace").strip()) from error
    # Without this, Python would find the installed server, and we would race against ourselves.
    if not (folder / "race_server" / "__main__.py").exists():
        raise MissingCommitError("it holds no server")


def _run(*command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command, cwd=ROOT, input=given, capture_output=True, check=True).stdout
