"""Takes a backup's parties and tournaments back to where the logs of their matches end.

Releases up to 2 copied a party or a tournament later than its matches, so it can know of matches
and results that the backup lacks. A backup of a damaged store can lack a match too.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from engine.party.events import MatchClosed, MatchOpened
from engine.race.events import Created, Finished, Moved, Unsealed
from engine.refusal import Refusal
from engine.tournament.events import HeatEnded, Revealed
from race_server.admin.backup_file import Log
from race_server.club.entries import Result
from race_server.club.entry_codec import UnreadableEntry, decode, is_damaged
from race_server.club.ledger import LEDGER
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG
from race_server.tournaments.tournament_type import TOURNAMENT_LOG

_Stage = Literal["running", "sealed", "over"]


class Rewinder:
    """Let it `note` every log of a backup, and then store each as `rewound` gives it."""

    def __init__(self) -> None:
        self._stages: dict[str, _Stage] = {}

    def note(self, log: Log) -> None:
        name, entries = log
        if name.startswith(MATCH_LOG.prefix) and entries:
            self._stages[name.removeprefix(MATCH_LOG.prefix)] = _stage(entries)
        elif name == LEDGER:
            for stored in entries:
                with suppress(UnreadableEntry):
                    if isinstance(entry := decode(stored), Result):
                        self._stages.setdefault(entry.match, "over")

    def rewound(self, log: Log) -> Log:
        name, entries = log
        if name == LEDGER:
            # No board or rating gets past a damaged entry, and the rebuild finds a result again.
            return name, [entry for entry in entries if not is_damaged(entry)]
        with suppress(Refusal):  # a log that can't be read stays as it is
            if name.startswith(PARTY_LOG.prefix):
                return name, self._party(entries)
            if name.startswith(TOURNAMENT_LOG.prefix):
                return name, self._tournament(entries)
        return log

    def _party(self, entries: Sequence[bytes]) -> list[bytes]:
        """Drops the last openings and closings that are ahead of the matches. The rest stay."""
        turns: list[int] = []
        dropped, is_closed, has_scores = 0, False, False
        for position in reversed(range(len(entries))):
            event = PARTY_LOG.decode(entries[position])
            if not isinstance(event, MatchOpened | MatchClosed):
                continue
            turns.append(position)
            stage = self._stages.get(event.match)
            if stage:
                if stage == "running" and isinstance(event, MatchClosed):
                    dropped = len(turns)
                break
            if isinstance(event, MatchClosed):
                is_closed, has_scores = True, bool(event.scores)
            else:
                # A lobby in which nobody raced leaves no result, so retention may have taken it.
                if has_scores or not is_closed:
                    dropped = len(turns)
                is_closed = has_scores = False
        else:
            # The first opening holds the party's settings. A node closes it, with no result.
            dropped = min(dropped, max(len(turns) - 1, 0))
        gone = set(turns[:dropped])
        return [entry for position, entry in enumerate(entries) if position not in gone]

    def _tournament(self, entries: Sequence[bytes]) -> Sequence[bytes]:
        """Cuts the log where it gets ahead of its heats. A heat without a log is raced again."""
        for position, event in enumerate(map(TOURNAMENT_LOG.decode, entries)):
            if isinstance(event, HeatEnded) and self._stages.get(event.match) == "running":
                return entries[:position]
            if isinstance(event, Revealed) and any(
                self._stages.get(code) in ("running", "sealed") for code in event.matches
            ):
                return entries[:position]
        return entries


def _stage(entries: Sequence[bytes]) -> _Stage:
    """Reads from the end, since the moves don't matter. A match that can't be read is over."""
    try:
        is_unsealed = False
        for event in map(MATCH_LOG.decode, reversed(entries)):
            is_unsealed |= isinstance(event, Unsealed)
            if isinstance(event, Finished):
                created = MATCH_LOG.decode(entries[0])
                was_sealed = isinstance(created, Created) and created.policy.sealed
                return "sealed" if was_sealed and not is_unsealed else "over"
            if isinstance(event, Moved):
                break
    except Refusal:
        return "over"
    return "running"
