"""An async client for a Skippy Race server: it predicts moves, reconnects and resumes by itself."""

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
