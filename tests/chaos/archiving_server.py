"""A server that dies at a step of archiving a match, if the file `$CRASH_FILE.STEP` exists."""

import contextlib
import os
import signal
import sys
from pathlib import Path

from race_server.store.archive.bucket import Bucket
from race_server.store.archive.files import ArchiveFiles
from tests.chaos.node import main


def crash_if_asked(step, subject):
    """Only one node does: it renames the file after its process id."""
    asked = Path(f"{os.environ['CRASH_FILE']}.{step}")
    if getattr(subject, "log", subject).startswith("match"):
        with contextlib.suppress(FileNotFoundError):
            asked.rename(asked.with_suffix(f".{os.getpid()}"))
            os.kill(os.getpid(), signal.SIGKILL)


def crash_around(owner, name, before=None, after=None):
    method = getattr(owner, name)

    async def watched(self, subject, *rest):
        crash_if_asked(before, subject)
        await method(self, subject, *rest)
        crash_if_asked(after, subject)

    setattr(owner, name, watched)


if __name__ == "__main__":
    crash_around(Bucket, "put", before="unwritten", after="written")
    crash_around(ArchiveFiles, "save", after="read_back")
    crash_around(ArchiveFiles, "delete_contained", before="trimmed")
    sys.exit(main())
