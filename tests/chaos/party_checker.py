"""Compares what a party's people were told with its stored log, and with its matches' logs."""

from collections import Counter, defaultdict

import msgpack

EVENTS = (
    *("founded", "titled", "hosts_named", "locked", "arrived", "departed", "forgotten"),
    *("banned", "muted", "said", "match_opened", "match_closed"),
    *("lines_deleted", "expelled", "overlay_code_set", "overlay_admitted", "reacted"),
    *("deal_posted", "attempt_opened", "attempt_ended", "deal_time_up", "deal_closed"),
    *("deal_revealed", "season_begun"),
)


class PartyLog:
    """`turns` has each opening and closing of a match, and `chat` each line by its match."""

    def __init__(self, entries):
        self.turns, self.rounds, self.scores, self.chat = [], Counter(), {}, defaultdict(list)
        self.banned, self.locked, self.foundings = set(), False, 0
        self.posted, self.attempts, self.played, self.closings = [], {}, [], []
        # For each season, the scores of each race and deal by its code.
        self.seasons = [{}]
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
                self.seasons[-1][code] = self.scores[code]
            case "deal_posted", [_, deal, *_]:
                self.posted.append(deal)
            case "attempt_opened", [player, _, code, *_]:
                self.attempts[code] = player
            case "attempt_ended", [player, deal, code, [_, home, _, moves, *_], *_]:
                self.played.append((deal, player, code, home, moves))
            case "deal_closed", [deal, scores, *_]:
                self.closings.append((deal, {row[0]: row[3:6] for row in scores}))
                self.seasons[-1][deal] = self.closings[-1][1]
            case "season_begun", _ if _totals(self.seasons[-1].values()):
                self.seasons.append({})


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
    yield from _check_deals(told, log, matches)
    for state in told.states:
        yield from _check_table(state, log)
        yield from _check_season(state, log)


def _check_deals(told, log, matches):
    if not list(told.deals) == log.posted == [deal for deal, _ in log.closings]:
        yield f"each deal must be posted and counted once: {list(told.deals)}, log {log.closings}"
        return
    played = [(deal, *each) for deal, attempts in told.deals.items() for each in attempts.items()]
    if sorted(played) != sorted(each[:3] for each in log.played):
        yield f"each attempt must count once: {played} were played, log {log.played}"
    homes = {}
    for deal, player, code, *figures in log.played:
        homes[deal, player] = figures[0]
        own = [list(x[2:4]) for x in getattr(matches.get(code), "standings", ()) if x[0] == player]
        if own != [figures]:
            yield f"the deal's result of {code} is not that match's"
    for deal, scores in log.closings:
        by_place = [homes.get((deal, player), 0) for player in scores]
        if scores.keys() != told.deals[deal].keys() or by_place != sorted(by_place, reverse=True):
            yield f"the scores of the deal {deal} are not those of its attempts"
    for shown in (deal for state in told.states for deal in state.deals if deal.closed):
        scores = dict(log.closings).get(shown.deal, {})
        if {x.player: [x.place, x.points] for x in shown.rows} != {
            x: y[:2] for x, y in scores.items()
        }:
            yield "a client was given a deal's ranking that is not the log's"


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


def _check_season(state, log):
    """Only people play here, and too few evenings or deals for any to be left out."""
    if not 0 <= (over := state.current_season.number - 1) < len(log.seasons):
        yield "a client was given a season that the log does not begin"
        return
    counted = {*state.matches, *(deal.deal for deal in state.deals if deal.closed)}
    totals = _totals(scores for code, scores in log.seasons[over].items() if code in counted)
    # Those who came by a public match are guests, whose points do not show.
    totals = {row.player: totals[row.player] for row in state.members if row.player in totals}
    if {row.player: (row.points, row.wins) for row in state.season if row.points} != totals:
        yield "a client was given season totals that are not the log's"
    champions = []
    for past in (_totals(season.values()) for season in log.seasons[:over]):
        best = max(past.values())
        champions.append(({player for player in past if past[player] == best}, best[0]))
    if [({x.player for x in y.champions}, y.points) for y in state.past_seasons] != champions:
        yield "a client was given champions that are not the log's"


def _totals(results):
    """The points and wins of each player who has any."""
    points, wins = Counter(), Counter()
    for scores in results:
        for player, (_, earned, won) in scores.items():
            points[player] += earned
            wins[player] += won
    return {player: (total, wins[player]) for player, total in points.items() if total}
