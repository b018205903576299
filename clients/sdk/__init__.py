"""An async client for a Skippy Race server: it predicts moves, reconnects and resumes by itself."""

from clients.sdk.client import Client
from clients.sdk.club import Club
from clients.sdk.errors import Refused, SkippyError, Unreachable
from clients.sdk.links import Link, PartyLink, TournamentLink
from clients.sdk.match import Match
from clients.sdk.party import Parties, Party
from clients.sdk.seat import Seat
from clients.sdk.spectator import Spectator
from clients.sdk.state import ChatLine, Player, Settings, TeamRow
from clients.sdk.tournament import Tournament, Tournaments

__all__ = [
    "ChatLine",
    "Client",
    "Club",
    "Link",
    "Match",
    "Parties",
    "Party",
    "PartyLink",
    "Player",
    "Refused",
    "Seat",
    "Settings",
    "SkippyError",
    "Spectator",
    "TeamRow",
    "Tournament",
    "TournamentLink",
    "Tournaments",
    "Unreachable",
]
