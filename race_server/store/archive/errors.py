"""How the archive fails. Each message is one line, and holds no credentials."""

from race_server.store import StoreError


class ArchiveError(StoreError):
    """The archive did not do what was asked, and trying again may help.

    The message is for the operator. `explanation` is for players, and names no place.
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
