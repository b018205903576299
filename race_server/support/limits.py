"""Every limit of a server. `docs/operations.md` says what each one counts."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.race import RaceLimits

# How long a finished match stays in the store, unless the server is told otherwise.
ARCHIVE_AFTER_SECONDS = 86_400

_RACE = RaceLimits()


class Limits(NamedTuple):
    frame_bytes: int = 256 * 1024
    frame_depth: int = 100
    buffered_bytes: int = 4 * 1024 * 1024
    hello_seconds: int = 30
    name_length: int = 40
    chat_length: int = 500
    connections: int = 20_000
    unnamed_connections: int = 20_000
    address_connections: int = 500
    address_matches: int = 120
    address_wrong_codes: int = 120
    connection_matches: int = 32
    spectators: int = 10_000
    solver_queue: int = 32
    players: int = _RACE.players
    scripted_players: int = _RACE.scripted_players
    gesture_moves: int = _RACE.gesture_moves
    seat_actions: int = _RACE.seat_actions
    chat_lines: int = _RACE.chat_lines
    record_bytes: int = 32 * 1024 * 1024
    chat_rate: int = _RACE.chat_rate
    player_tournaments: int = 20
    player_changes: int = 300
    address_changes: int = 6000
    lobby_events: int = 50_000
    player_reports: int = 10
    address_reports: int = 60

    @property
    def race(self) -> RaceLimits:
        return RaceLimits(*(getattr(self, name) for name in RaceLimits._fields))

    @staticmethod
    def parse(assignments: Iterable[str]) -> "Limits":
        """Read items such as `players=200`. Raises `ValueError`."""
        values = {}
        for assignment in assignments:
            name, _, value = assignment.partition("=")
            name = name.lower().replace("-", "_")
            if name not in Limits._fields:
                raise ValueError(f"{name!r} is no limit: use one of {', '.join(Limits._fields)}")
            if not value.isdecimal() or int(value) < 1:
                raise ValueError(f"{name} needs a whole number above 0, as in {name}=100")
            values[name] = int(value)
        return Limits(**values)
