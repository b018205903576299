"""Compares what clients were told with the stored logs.

It decodes and folds the entries itself, as the docs describe them, and shares only the rules of the
card game with the server. The server's own reader is used just to verify each record.
"""

import time
from collections import Counter, defaultdict

import msgpack

from engine.game import DRAW, IllegalMove, Move, deal
from engine.race import RecordError, read_record
from tests.chaos.party_checker import PartyLog, check_party
from tests.chaos.tournament_checker import check_tournament

EVENTS = (
    *("created", "solved", "settings_changed", "locked", "host_changed", "joined", "renamed"),
    *("left", "connected", "disconnected", "readied", "counting_down", "started", "moved"),
    *("undone", "resigned", "said", "finished", "rematched", "imported"),
    *("hosts_named", "awaited", "unsealed", "teams_chosen", "postponed", "adopted"),
    *("handicapped", "hints_allowed", "helped", "rewound"),
)
# The ledger's tags for a result of revision 1, and of a later one.
RESULT_TAGS = (0, 8)
# Seconds by which a stored time may lie outside the run. A stepped clock is out by far more.
TIME_SLACK = 60
PLACES = (
    *(f"t{number}" for number in range(1, 17)),
    *(f"c{number}" for number in range(1, 5)),
    *(f"f{number}" for number in range(1, 9)),
    *("w", "s"),
)


class Game:
    """One seat, folded. Each of `actions` is (moves, auto, what the reply should have said)."""

    def __init__(self, dealt):
        self.dealt, self.board, self.actions, self._before = dealt, dealt.board, [], []

    def move(self, packed, auto):
        moves = [Move(PLACES[a], PLACES[b]) for a, b in zip(packed[::2], packed[1::2], strict=True)]
        if not (auto and self._before):
            self._before.append(self.board)
        self.board = self.dealt.play_all(self.board, moves)
        drawn = self.board.top("w") if moves[-1] == DRAW else None
        self.actions.append((tuple(map(str, moves)), auto, drawn))

    def undo(self, gestures=1):
        if len(self._before) < gestures:
            raise IllegalMove("there is nothing to undo")
        self.board = self._before[-gestures]
        del self._before[-gestures:]
        self.actions.append(((), False, self.board.to_json()))


class Log:
    def __init__(self, entries):
        self.games, self.chat, self.standings = {}, [], []
        # How long each ghost's game lasts, in seconds.
        self.ghosts, self.origin = {}, None
        self.counts, self.times, self._seats = Counter(), [], {}
        for entry in entries:
            kind, at, *fields = msgpack.unpackb(entry)
            self.counts[EVENTS[kind]] += 1
            self.times.append(at)
            self._fold(EVENTS[kind], fields)

    def _fold(self, kind, fields):
        match kind, fields:
            case "created", [_, _, seed, _, [origin, _], *_]:
                self._dealt, self.origin = deal(seed), origin
            case "joined", [seat, player, _, kind, _, script, *_]:
                if kind == "ghost":
                    self.ghosts[player] = script[-1][0] / 1000 if script else 0
                self.games[player] = self._seats[seat] = Game(self._dealt)
            case "left", [seat, *_] if not self.counts["started"]:
                gone = self._seats.pop(seat)
                self.games = {player: x for player, x in self.games.items() if x is not gone}
            case "moved", [seat, packed, auto]:
                self._seats[seat].move(packed, auto)
            case "undone", [seat]:
                self._seats[seat].undo()
            case "rewound", [seat, gestures]:
                self._seats[seat].undo(gestures)
            case "said", [_, _, text, _]:
                self.chat.append(text)
            case "finished", [_, standings]:
                self.standings = stored_standings(standings)


def stored_standings(rows):
    return [(row[0], *row[3:7]) for row in rows]


def told_standings(rows):
    return [tuple(row[x] for x in ("player", "place", "home", "moves", "time")) for row in rows]


def check(ledger, logs):
    """Every disagreement, a line each. `logs` has each stored log's entries by its name."""
    problems, matches = [], {}
    # A tournament keeps its chat in a party with the same code.
    all_parties = ledger.parties | ledger.tournaments
    kinds = {"match": ledger.matches, "party": all_parties, "tournament": ledger.tournaments}
    for kind, known in kinds.items():
        stored = {name.partition(":")[2] for name in logs if name.startswith(f"{kind}:")}
        untold = (x for x in stored - known.keys() if kind != "match" or not _is_unused(logs, x))
        problems += (f"{code}: stored, but nobody was told" for code in untold)
    parties = {code: PartyLog(logs.get(f"party:{code}", ())) for code in all_parties}
    chat = {code: lines for party in parties.values() for code, lines in party.chat.items()}
    results = counted_results(logs)
    for code, told in ledger.matches.items():
        try:
            log = matches[code] = Log(logs.get(f"match:{code}", ()))
        except IllegalMove as error:
            problems.append(f"{code}: the log holds an action that the rules refuse: {error}")
            continue
        found = _check_match(told, log, log.chat + chat.get(code, []), ledger.began)
        problems += (f"{code}: {each}" for each in found)
        if results[code] != 1:
            problems.append(f"{code}: its result counts {results[code]} times")
    for code, told in ledger.parties.items():
        problems += (f"party {code}: {each}" for each in check_party(told, parties[code], matches))
    for code, told in ledger.tournaments.items():
        found = check_tournament(told, logs.get(f"tournament:{code}", ()), matches)
        problems += (f"tournament {code}: {each}" for each in found)
    return list(dict.fromkeys(problems))


def _is_unused(logs, code):
    """A deadline can close the lobby of an attempt before its player gets there."""
    log = Log(logs[f"match:{code}"][:1])
    kinds = (EVENTS[msgpack.unpackb(entry)[0]] for entry in logs[f"match:{code}"])
    return log.origin == "posted" and "started" not in kinds


def counted_results(logs):
    """How often each match is in the log from which ratings and boards are made."""
    entries = map(msgpack.unpackb, logs.get("ledger", ()))
    return Counter(code for kind, code, *_ in entries if kind in RESULT_TAGS)


def _check_match(told, log, chat, began):
    for kind in ("created", "started", "finished"):
        if log.counts[kind] != 1:
            yield f"{kind} {log.counts[kind]} times"
    if log.times != sorted(log.times):
        yield "time runs backward in the log"
    # Ghosts play out at once, ahead of the clock.
    latest = time.time() + TIME_SLACK + max(log.ghosts.values(), default=0)
    if not all(began - TIME_SLACK < at / 1000 < latest for at in log.times):
        yield "the log holds a time that is not true"
    if sorted(told.chat) != sorted(chat):
        yield f"{len(told.chat)} chat lines were acknowledged, and {len(chat)} stored, or others"
    yield from _check_actions(told, log)
    for viewer, player, board in told.boards:
        if player not in log.games or board != log.games[player].board.to_json():
            yield f"{viewer} shows a board for {player} that is not the log's"
    for rows in told.standings:
        if told_standings(rows) != log.standings:
            yield "a client was given standings that are not the log's"
    yield from _check_record(told, log)


def _check_actions(told, log):
    highest = defaultdict(int)
    for player, n, *content in told.actions:
        stored = log.games[player].actions if player in log.games else []
        if n > len(stored):
            yield f"action {n} of {player} was acknowledged, and is lost"
        elif tuple(content) != stored[n - 1]:
            yield f"action {n} of {player} was acknowledged, and another is stored in its place"
        if n > highest[player] + 1:
            yield f"action {n} of {player} was acknowledged out of order"
        highest[player] = max(highest[player], n)
    for player, game in log.games.items():
        if len(game.actions) > highest[player] and player not in log.ghosts:
            yield f"{player} made {highest[player]} actions, and {len(game.actions)} are stored"


def _check_record(told, log):
    try:
        race = read_record(told.record)
    except RecordError as error:
        yield f"the record does not verify: {error}"
        return
    recorded = {seat.who.player: (seat.run.n, seat.run.board) for seat in race.seats.values()}
    if recorded != {player: (len(game.actions), game.board) for player, game in log.games.items()}:
        yield "the record is not the log"
