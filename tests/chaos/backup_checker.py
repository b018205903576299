"""Checks that a backup's logs agree with each other, and that a server carried on from them."""

from tests.chaos.checker import Log, counted_results
from tests.chaos.party_checker import PartyLog
from tests.chaos.tournament_checker import events_by_kind


def check_backup(logs, acknowledged):
    """`acknowledged` has the actions of each match from before the backup began."""
    matches = _of_kind("match", logs, Log)
    for code, actions in acknowledged.items():
        games = matches[code].games if code in matches else {}
        if any(x.player not in games or x.n > len(games[x.player].actions) for x in actions):
            yield f"{code} lacks an action that was acknowledged before it"
    yield from _check_causes(logs, matches)


def check_played_on(logs, backed_up):
    """`logs` are those of the restored server, once its players have finished everything."""
    for name, entries in backed_up.items():
        if logs.get(name, [])[: len(entries)] != entries:
            yield f"the restored server changed what {name} held"
    yield from _check_causes(logs, _of_kind("match", logs, Log))
    yield from unsettled(logs)
    for code, events in _of_kind("tournament", logs, events_by_kind).items():
        if events["voided"] or any(not order for _, order, *_ in events["heat_ended"]):
            yield f"tournament {code} lost a heat"


def unsettled(logs):
    """What a server that is left alone must still do, once nobody races."""
    matches, counted = _of_kind("match", logs, Log), counted_results(logs)
    for code, match in matches.items():
        if match.counts["started"] and not counted[code]:
            yield f"the result of {code} does not count"
    for code, party in _of_kind("party", logs, PartyLog).items():
        if party.turns and party.turns[-1][0] == "opened":
            yield f"party {code} never closed {party.turns[-1][1]}"
        played = {attempt for _, _, attempt, *_ in party.played}
        for attempt in party.attempts.keys() & matches.keys() - played:
            if matches[attempt].counts["started"]:
                yield f"party {code} never heard the result of {attempt}"
    for code, events in _of_kind("tournament", logs, events_by_kind).items():
        if len(events["finished"]) != 1:
            yield f"tournament {code} finished {len(events['finished'])} times"


def _check_causes(logs, matches):
    def places(code):
        return {player: place for player, place, *_ in matches[code].standings}

    def lacks_result(code):
        return code not in matches or not matches[code].counts["finished"]

    for code, times in counted_results(logs).items():
        if lacks_result(code) or times != 1:
            yield f"the result of {code} counts {times} times, or its log has none"
    for name, party in _of_kind("party", logs, PartyLog).items():
        for turn, code in party.turns:
            if code not in matches:
                yield f"party {name} has the match {code}, which has no log"
            elif turn == "closed":
                scored = {player: place for player, (place, *_) in party.scores[code].items()}
                if lacks_result(code) or scored != places(code):
                    yield f"party {name} has a result that {code} lacks"
        for code in party.attempts.keys() - matches.keys():
            yield f"party {name} has the attempt {code}, which has no log"
        for _, _, code, *_ in party.played:
            if lacks_result(code):
                yield f"party {name} has a result that {code} lacks"
    for name, events in _of_kind("tournament", logs, events_by_kind).items():
        opened = [code for openings, *_ in events["heats_opened"] for _, code, *_ in openings]
        ended = {code: order for code, order, *_ in events["heat_ended"]}
        for code in opened:
            if code not in matches:
                yield f"tournament {name} has the heat {code}, which has no log"
            elif code in ended and (lacks_result(code) or set(ended[code]) != set(places(code))):
                yield f"tournament {name} has a result that {code} lacks"
            elif code not in ended and matches[code].counts["unsealed"]:
                yield f"the deal of {code} is open, and its round goes on in tournament {name}"
        if f"party:{name}" not in logs:
            yield f"tournament {name} has no party"


def _of_kind(kind, logs, fold):
    named = ((name.partition(":"), entries) for name, entries in logs.items())
    return {code: fold(entries) for (noun, _, code), entries in named if noun == kind}
