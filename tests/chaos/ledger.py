"""What clients were told, from the frames themselves and not from the SDK's reading of them."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from clients.sdk import Client


class Acknowledged(NamedTuple):
    """An `ok` for a move or an undo. `answer` is the card drawn, or the board after an undo."""

    player: str
    n: int
    moves: tuple[str, ...]
    auto: bool
    answer: object


@dataclass
class Told:
    """About one match. `boards` holds (who shows it, whose it is, the board) at the end."""

    actions: list[Acknowledged] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    boards: list[tuple[str, str, dict]] = field(default_factory=list)
    standings: list[list[dict]] = field(default_factory=list)
    record: str = ""


@dataclass
class ToldOfParty:
    """`banned` has the match that each player was kicked from, `states` what followers saw.

    `deals` has the attempts that were played at each posted deal, by player.
    """

    rounds: int | None
    matches: list[str] = field(default_factory=list)
    banned: dict[str, str] = field(default_factory=dict)
    locked: bool = False
    states: list = field(default_factory=list)
    deals: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class ToldOfTournament:
    """`heats` has who was sent to each, and `state` is the bracket at the end."""

    entrants: list[str] = field(default_factory=list)
    heats: dict[str, set[str]] = field(default_factory=dict)
    state: object = None


@dataclass
class Ledger:
    matches: dict[str, Told] = field(default_factory=dict)
    parties: dict[str, ToldOfParty] = field(default_factory=dict)
    tournaments: dict[str, ToldOfTournament] = field(default_factory=dict)
    tokens: dict[str, str] = field(default_factory=dict)
    began: float = field(default_factory=time.time)
    surprises: list[str] = field(default_factory=list)
    moves: int = 0
    actions: int = 0
    resent: int = 0
    unavailable: int = 0

    def about(self, code):
        return self.matches.setdefault(code, Told())


class Witness(Client):
    """A client that writes each answer in the ledger before the SDK sees it."""

    def __init__(self, ledger, urls, name, token=None):
        super().__init__(urls, name=name, token=token, timeout=None)
        self._ledger = ledger
        self._sent = set()
        self._acknowledged = set()
        self._send_unseen = self._connection.send
        self._connection.send = self._send
        self._receive_unseen = self._connection._receive
        self._connection._receive = self._receive

    @property
    def address(self):
        return self._connection.address

    def _send(self, request, on_reply):
        def witnessed(reply):
            if reply:
                self._note(request, reply)
            on_reply(reply)

        if "n" in request:
            self._ledger.resent += (request["match"], request["n"]) in self._sent
            self._sent.add((request["match"], request["n"]))
        self._send_unseen(request, witnessed)

    def _note(self, request, reply):
        ledger = self._ledger
        if reply["type"] == "error":
            ledger.unavailable += reply["code"] == "unavailable"
        elif request["type"] == "chat":
            ledger.about(request["match"]).chat.append(request["text"])
        elif "n" in request:
            moves = tuple(request.get("moves", ()))
            answer = reply["drawn"] if moves else reply["board"]
            action = Acknowledged(self.player, reply["n"], moves, bool(request.get("auto")), answer)
            ledger.about(request["match"]).actions.append(action)
            if (request["match"], action.n) not in self._acknowledged:
                self._acknowledged.add((request["match"], action.n))
                ledger.actions += 1
                ledger.moves += len(moves)
        if reply.get("standings") and "match" in request:
            ledger.about(request["match"]).standings.append(reply["standings"])

    def _receive(self, frame):
        if frame["type"] == "finished":
            self._ledger.about(frame["match"]).standings.append(frame["standings"])
        self._receive_unseen(frame)
