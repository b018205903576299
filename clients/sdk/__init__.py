"""An async client for a Skippy Race server: it predicts moves, reconnects and resumes by itself.

Wherever a call takes a code, a link will do. The SDK works with servers of its own version and
newer. It skips pushes and fields that it does not know, and passes on new values, so expect a
`kind`, `status`, `reason` or error `code` that is not listed.

- When the socket closes, the client reconnects at once, to the next address if it has one. Then it
  tries again after random waits of up to 0.8 s, until it is closed.
- It gives up a silent socket within 1.5 s if it has another address, and otherwise within 10 s.
- When a reply is lost, or says `unavailable` or `rate_limited`, it sends the request again under
  the same number or key, so that the request counts once.
- It keeps the moves that you make during an outage in memory, and sends them once it has resumed.
- When the server refuses an action, or its store has lost the last ones, the seat takes the
  server's board, drops the later actions, and sets `refusal`.
- When another connection joins with your token, the seat drops its pending actions and sets
  `closed`. `join` takes the seat back.
"""

from clients.sdk.client import Client
from clients.sdk.club import Club
from clients.sdk.errors import Refused, SkippyError, Unreachable
from clients.sdk.links import Link
from clients.sdk.match import Match
from clients.sdk.party import Parties, Party
from clients.sdk.seat import Seat
from clients.sdk.spectator import Spectator
from clients.sdk.tournament import Tournament, Tournaments
from race_server.protocol.state import ChatLine, Outcome, Player, Sentence, Settings, TeamRow

__all__ = [
    "ChatLine",
    "Client",
    "Club",
    "Link",
    "Match",
    "Outcome",
    "Parties",
    "Party",
    "Player",
    "Refused",
    "Seat",
    "Sentence",
    "Settings",
    "SkippyError",
    "Spectator",
    "TeamRow",
    "Tournament",
    "Tournaments",
    "Unreachable",
]
