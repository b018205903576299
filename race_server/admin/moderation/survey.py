"""Finds the logs that hold some players' names, including those in which only their ghosts race.

A ghost's id follows from its match and seat, so it is traced exactly, as is a ghost of that ghost.
Where retention has deleted that match, and in a kept game, a ghost is known by its name.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.party.events import MatchClosed
from engine.race.events import Created, Joined, Renamed
from engine.tournament.events import Created as TournamentCreated
from race_server.club.entries import Entry, Linked, RecoveryKeyMade, Result
from race_server.club.entries import Renamed as ChoseName
from race_server.matches.initial_events import ghost_id
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG
from race_server.tournaments.tournament_type import TOURNAMENT_LOG


class _Ghost(NamedTuple):
    """`source` is None in a kept game. The ledger does not have the last three."""

    id: str
    name: str
    match: str
    source: str | None
    seat: int | None = None
    seed: str | None = None
    host: str | None = None


class Survey:
    """Give it each log, in any order and as often as it changes, and then call `trace_ghosts`.

    `logs` are those that mention one of the `players` or `matches`, or hold one of the ghosts.
    """

    def __init__(self, players: Collection[str], matches: Collection[str]) -> None:
        self.logs: set[str] = set()
        self.names: dict[str, set[str]] = {player: set() for player in players}
        # Whose each ghost is, by its id, and by its match and name.
        self.owners: dict[str, str] = {}
        self.ghost_rows: dict[tuple[str, str], str] = {}
        # The owner of each tournament among the `logs`, by its code.
        self.tournaments: dict[str, str] = {}
        self._wanted = [each.encode() for each in (*players, *matches)]
        self._ghosts: set[_Ghost] = set()
        self._matches_read: set[str] = set()
        self._parties_of: dict[str, set[str]] = {}
        # Who raced under a name, by the match's code and by its seed.
        self._raced: dict[tuple[str | None, str], str] = {}

    def read_log(self, log: str, entries: Sequence[bytes]) -> None:
        """Raises a `Refusal` for one that matters and can't be read."""
        whole = b"".join(entries)
        if mentioned := any(each in whole for each in self._wanted):
            self.logs.add(log)
        if log.startswith(MATCH_LOG.prefix):
            self._matches_read.add(log.removeprefix(MATCH_LOG.prefix))
            if mentioned or b"ghost-" in whole:
                self._read_match(entries)
        elif log.startswith(TOURNAMENT_LOG.prefix) and mentioned:
            if isinstance(created := TOURNAMENT_LOG.decode(entries[0]), TournamentCreated):
                self.tournaments[created.tournament] = created.owner
        elif log.startswith(PARTY_LOG.prefix):
            for event in (PARTY_LOG.decode(each) for each in entries if b"ghost-" in each):
                if isinstance(event, MatchClosed):
                    self._parties_of.setdefault(event.match, set()).add(log)

    def read_ledger(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if isinstance(entry, ChoseName | Linked | RecoveryKeyMade):
                self.names.get(entry.player, set()).add(entry.name)
            elif isinstance(entry, Result):
                for each in entry.placings:
                    if each.player in self.names:
                        self._note_name(each.player, each.name, entry.match)
                        if entry.kind == "posted" and entry.ref:
                            # Their ghost in a later attempt names the deal as its source.
                            self._note_name(each.player, each.name, entry.ref)
                    elif each.kind == "ghost":
                        self._ghosts.add(_Ghost(each.player, each.name, entry.match, entry.ref))

    def trace_ghosts(self) -> None:
        untraced = set(self._ghosts)
        while found := {ghost: who for ghost in untraced if (who := self._owner_of(ghost))}:
            untraced -= found.keys()
            for ghost, player in found.items():
                self.owners[ghost.id] = self.ghost_rows[ghost.match, ghost.name] = player
                self._raced[ghost.match, ghost.name] = player
                self.logs |= self._parties_of.get(ghost.match, set())
                if ghost.seat is not None:
                    self.owners[ghost_id(ghost.match, ghost.seat)] = player
                    self.logs.add(MATCH_LOG.name(ghost.match))

    def _owner_of(self, ghost: _Ghost) -> str | None:
        if ghost.id in self.owners or ghost.source in self._matches_read:
            return self.owners.get(ghost.id)
        if ghost.source:
            return self._raced.get((ghost.source, ghost.name))
        namesakes = [player for player, names in self.names.items() if ghost.name in names]
        if ghost.host in namesakes:
            return ghost.host
        if ghost.match in self._matches_read:
            return self._raced.get((ghost.seed, ghost.name))
        return next(iter(namesakes), None)

    def _read_match(self, entries: Sequence[bytes]) -> None:
        created, *events = map(MATCH_LOG.decode, entries)
        if not isinstance(created, Created):
            raise MATCH_LOG.damage()
        code, seats = created.match, dict[int, str]()
        for event in events:
            if isinstance(event, Joined) and event.player in self.names:
                seats[event.seat] = self.owners[ghost_id(code, event.seat)] = event.player
            if isinstance(event, Joined | Renamed) and event.seat in seats:
                self._note_name(seats[event.seat], event.name, created.seed)
            elif isinstance(event, Joined) and event.kind == "ghost":
                where = code, created.origin.ref, event.seat, created.seed, created.host
                self._ghosts.add(_Ghost(event.player, event.name, *where))

    def _note_name(self, player: str, name: str, place: str) -> None:
        self.names[player].add(name)
        self._raced[place, name] = player
