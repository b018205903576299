"""Compares what a party's people were told with its stored log, and with its matches' logs."""

from collections import Counter, defaultdict

import msgpack

EVENTS = (
    *("founded", "titled", "hosts_named", "locked", "arrived", "departed", "forgotten"),
    *("banned", "muted", "said", "match_opened", "match_closed"),
    *("lines_deleted", "expelled", "overlay_code_set", "overlay_admitted"),
)


class PartyLog:
    """`turns` has each opening and closing of a match, and `chat` each line by its match."""

    def __init__(self, entries):
        self.turns, self.rounds, self.scores, self.chat = [], Counter(), {}, defaultdict(list)
        self.banned, self.locked, self.foundings = set(), False, 0
        for kind, _, *fields in map(msgpack.unpackb, entries):
            self._fold(EVENTS[kind], fields)

    def _fold(self, kind, fields):
        match kind, fields:
            case "founded", _:
                self.foundings += 1
            case "locked", [locked, *_]:
                self.locked = locked
            case "banned", [player, by, *_]:
                (self.banned.add if by else self.banned.discard)(player)
            case "said", [_, _, text, _, code, *_]:
                self.chat[code].append(text)
            case "match_opened", [code, series, *_]:
                self.turns.append(("opened", code))
                self.rounds[series] += 1
            case "match_closed", [code, scores, *_]:
                self.turns.append(("closed", code))
                self.scores[code] = {row[0]: row[3:6] for row in scores}


def check_party(told, log, matches):
    """`matches` has each match's folded log by its code."""
    if log.foundings != 1:
        yield f"founded {log.foundings} times"
    played = [(turn, code) for code in told.matches for turn in ("opened", "closed")]
    if log.turns != played:
        yield f"each round must open and close once: {told.matches} were played, log {log.turns}"
    series = [count for code, count in log.rounds.items() if code]
    if told.rounds and (not series or {*series[:-1]} - {told.rounds} or series[-1] > told.rounds):
        yield f"series of {told.rounds} rounds had {series}"
    if told.locked != log.locked:
        yield "the lock is not as it was acknowledged"
    yield from _check_bans(told, log, matches)
    for code, scores in log.scores.items():
        places = {
            player: place for player, place, *_ in getattr(matches.get(code), "standings", ())
        }
        if {player: place for player, (place, *_) in scores.items()} != places:
            yield f"the table's result of {code} is not that match's"
    for state in told.states:
        yield from _check_table(state, log)


def _check_bans(told, log, matches):
    if told.banned.keys() != log.banned:
        yield f"{len(told.banned)} bans were acknowledged, and {len(log.banned)} are kept"
    for player, since in told.banned.items():
        for code in told.matches[told.matches.index(since) + 1 :]:
            if code in matches and player in matches[code].games:
                yield f"{player} was banned, and has a seat in {code}"


def _check_table(state, log):
    """What a follower was shown just after a match: each counted result, once."""
    closed = list(log.scores)
    if state.matches != closed[: len(state.matches)]:
        yield "a client was given a list of matches that is not the log's"
        return
    totals = defaultdict(lambda: (0, 0))
    for code in state.matches[len(state.matches) - state.counted :]:
        for player, (_, points, won) in log.scores[code].items():
            totals[player] = totals[player][0] + points, totals[player][1] + won
    if {row.player: (row.points, row.wins) for row in state.table} != totals:
        yield "a client was given a table that is not the log's"
