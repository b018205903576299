"""Keeps the logs that are at rest in a folder or on S3, and reads them as if they were stored."""

import re
from pathlib import Path
from urllib.request import url2pathname

from race_server.store import StoreError


class ArchiveError(StoreError):
    """The archive did not do what was asked, and trying again may help.

    The message is one line for the operator, without credentials. `explanation` is for players.
    """

    explanation = "this is in the server's archive, which can't be reached now: try again later"


class NoArchive(ArchiveError):
    """A log is archived, and this process was not told where."""

    explanation = "this is in the archive, and this server was started without --archive"

    def __init__(self, log: str) -> None:
        super().__init__(f"{log} is in the archive: say where that is, with --archive")


class CopyMissing(ArchiveError):
    """The archive answers, but has no sound copy of a log."""

    explanation = "this was archived, and its file in the server's archive is missing or damaged"


def checked_location(text: str) -> str:
    """What `--archive` takes: an absolute folder or `s3://BUCKET/PREFIX`.

    Raises `ValueError`, which does not repeat the text, since that may hold a key.
    """
    if re.fullmatch(r"s3://[\w.-]+(/[\w=-][\w.=-]*)*/?", text, re.ASCII):
        return text.rstrip("/")
    if text.startswith("file:///"):
        text = url2pathname(text.removeprefix("file://"))
    elif re.match(r"\w\w+:/|s3:", text, re.IGNORECASE):
        raise ValueError(
            "--archive takes a folder or s3://BUCKET/PREFIX; keys and an endpoint go in "
            "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"
        )
    return str(Path(text).expanduser().absolute())
