"""Reads a backup as a restore and a server would, without a store."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.refusal import Refusal
from race_server.admin.backup_file import BackupError, read_logs
from race_server.admin.rewinding import Rewinder
from race_server.club.entries import Result
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.ledger import LEDGER
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG
from race_server.reports.report_log import REPORT_LOG
from race_server.runtime.event_log import EventLog
from race_server.runtime.server_log import SERVER_LOG, read_secret
from race_server.store import StoreError
from race_server.tournaments.tournament_type import TOURNAMENT_LOG

_KINDS: dict[str, EventLog[Any, Any]] = {
    kind.noun: kind for kind in (MATCH_LOG, PARTY_LOG, TOURNAMENT_LOG, REPORT_LOG)
}


@dataclass
class Checked:
    """`counts` has the sound logs by their noun, and the ledger's entries of the kind `result`.

    `latest` is the time of the newest event. `ahead` names the parties and tournaments that know
    of matches which the backup lacks, and which a restore therefore takes back.
    """

    counts: Counter[str] = field(default_factory=Counter)
    latest: int = 0
    unreadable: list[str] = field(default_factory=list)
    ahead: list[str] = field(default_factory=list)


async def check_backup(path: Path) -> Checked:
    """Replays every log. Raises `BackupError` for a file that a restore would refuse."""
    checked, rewinder, has_secret = Checked(), Rewinder(), False
    for name, entries in read_logs(path):
        await asyncio.sleep(0)  # so that Ctrl+C is heard
        rewinder.note((name, entries))
        has_secret |= name == SERVER_LOG
        try:
            _replay(name, entries, checked)
        except (Refusal, UnreadableEntry):
            checked.unreadable.append(name)
        except StoreError as error:
            raise BackupError(f"{path}: {error}") from None
    if not has_secret:
        checked.unreadable.append(SERVER_LOG)
    for name, entries in read_logs(path):
        await asyncio.sleep(0)
        if name != LEDGER and len(rewinder.rewound((name, entries))[1]) < len(entries):
            checked.ahead.append(name)
    return checked


def _replay(name: str, entries: Sequence[bytes], checked: Checked) -> None:
    if name == SERVER_LOG and entries:
        read_secret(entries[-1])
    elif name == LEDGER:
        checked.counts["result"] = sum(isinstance(decode(x), Result) for x in entries)
    elif kind := _KINDS.get(name.partition(":")[0]):
        events = list(map(kind.decode, entries))
        if not kind.folded(events):
            raise kind.damage()
        checked.counts[kind.noun] += 1
        checked.latest = max(checked.latest, events[-1].at)
