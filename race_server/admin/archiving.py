"""Archiving during a restore, since a backup of years may not fit into the store at once."""

from collections.abc import Sequence
from contextlib import suppress

from engine.refusal import Refusal
from race_server.club.finished import FinishedMatch
from race_server.matches.match_log import MATCH_LOGS, decode, folded
from race_server.store import Store
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import ArchivedStore
from race_server.support.clock import wall_clock
from race_server.support.limits import ARCHIVE_AFTER_SECONDS


async def archive_if_old(store: Store, log: str, entries: Sequence[bytes]) -> None:
    """Move a match that a server would archive by default, if the store has an archive."""
    if isinstance(store, ArchivedStore) and store.files and log.startswith(MATCH_LOGS):
        with suppress(Refusal):
            race, moment = folded(map(decode, entries)), wall_clock() - ARCHIVE_AFTER_SECONDS * 1000
            since = FinishedMatch.of(race).retained_from if race and race.table.finish else None
            if since is not None and since <= moment:
                await move_to_archive(store.live, store.files, log)
