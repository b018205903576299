"""Every limit of a server. The comment above each one goes into `docs/reference/limits.md`."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.race import RaceLimits

# How long a finished match stays in the store, unless the server is told otherwise.
ARCHIVE_AFTER_SECONDS = 86_400

_RACE = RaceLimits()


class Limits(NamedTuple):
    """Set any of these with `skippy serve --limit players=200,chat_length=120`.

    A class of 60 behind one address fits the defaults. An IPv6 address counts as its /64. A client
    on the server's own computer is exempt from the `address_` limits, except the one on wrong
    codes. Visitors through a tunnel or a proxy are not exempt.

    Each node and worker counts addresses and changes for itself. Nodes share their counts of
    spectators once a second, so a rush can pass that limit a little. A party's log has no limit but
    these rates and retention, since a request's work does not grow with it.
    """

    # Bytes in a message. Past it: the socket is closed with 1009.
    frame_bytes: int = 256 * 1024
    # Levels of nesting in a message. Past it: `bad_request`.
    frame_depth: int = 100
    # Bytes that wait for a slow reader. Past it: the connection is dropped, and that is logged.
    buffered_bytes: int = 4 * 1024 * 1024
    # The time for a websocket to say `hello`, and for an HTTP connection to complete its next
    # request. Past it: the connection is closed, a websocket with 1008.
    hello_seconds: int = 30
    # Characters in a name. Past it: `limit`.
    name_length: int = 40
    # Characters in a chat line, or in a report's reason. Past it: `limit`.
    chat_length: int = 500
    # Websockets on a node. Past it: HTTP 503.
    connections: int = 20_000
    # HTTP connections, and websockets that have not said `hello`, on a node. Past it: the oldest is
    # closed.
    unnamed_connections: int = 20_000
    # Websockets from one address. Past it: HTTP 429.
    address_connections: int = 500
    # New matches and tournaments, renames, and changes of devices and profiles, a minute from one
    # address. Past it: `rate_limited`.
    address_matches: int = 120
    # Wrong codes a minute from one address, on sockets, in links and in the HTTP API together. Past
    # it: `rate_limited`, except for one's own seats, and links lose their previews.
    address_wrong_codes: int = 120
    # Running matches that one connection is in. The parties and the tournaments that it follows are
    # each counted likewise. Past it: `limit`.
    connection_matches: int = 32
    # Spectators of a match. Past it: `limit`.
    spectators: int = 10_000
    # Waiting `hint` and `deal` requests on a node. Bots, record files and the matches that are
    # being reviewed are each counted likewise. Past it: `rate_limited`.
    solver_queue: int = 32
    # Players in a match, or entrants in a tournament. Past it: `limit`.
    players: int = _RACE.players
    # Bots and ghosts in a match, or bots in a tournament. Past it: `limit`.
    scripted_players: int = _RACE.scripted_players
    # Moves in a gesture. `auto` can make one 16 times as long. Past it: `limit`.
    gesture_moves: int = _RACE.gesture_moves
    # Gestures and undos of one player in a match. Past it: `limit`.
    seat_actions: int = _RACE.seat_actions
    # Chat lines of one player in a match. Past it: `limit`.
    chat_lines: int = _RACE.chat_lines
    # Bytes in a record file that is opened at `/replay`. A proxy must allow bodies as large. Past
    # it: HTTP 413.
    record_bytes: int = 32 * 1024 * 1024
    # Chat lines of one player in a minute. Past it: `rate_limited`.
    chat_rate: int = _RACE.chat_rate
    # Unfinished tournaments that one player owns or has entered. Past it: `limit`.
    player_tournaments: int = 20
    # Requests a minute with which one player changes one match, party or tournament, such as
    # `join`, `ready` and `settings`. Moves, chat and leaving don't count, and reconnecting does not
    # reset it. Past it: `rate_limited`.
    player_changes: int = 300
    # Those requests and `hello`, a minute from one address. Past it: `rate_limited`.
    address_changes: int = 6000
    # Events in a match's log before its start. Past it: `limit` for new players, `ready` and
    # `settings`. The race can still start.
    lobby_events: int = 50_000
    # Reports an hour by one player, repeats included. Past it: `rate_limited`.
    player_reports: int = 10
    # Reports an hour from one address. Past it: `rate_limited`.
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
