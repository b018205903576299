"""Compares the webhooks that came with those that the logs imply, by docs/reference/webhooks.md.

An event is named by its type, its code and any round. No tail is excused: each set-up keeps the
promise's conditions, so what a failover drops was never confirmed, and must not have been told.
"""

from collections import defaultdict

import msgpack

from tests.chaos import checker, tournament_checker

# The position of `public` in stored settings.
PUBLIC = 6


def implied_events(logs):
    """What each event must say, by its name."""
    implied = {}
    for name, entries in logs.items():
        kind, _, code = name.partition(":")
        if kind == "match":
            implied.update(_of_match(code, entries))
        elif kind == "tournament":
            implied.update(_of_tournament(code, entries))
    return implied


def missing_events(implied, accepted):
    return implied.keys() - {_read(post)[0] for post in accepted}


def check_webhooks(implied, posts, accepted):
    """Every disagreement, a line each. `posts` has all that came, refused ones too."""
    problems = [(name, "never arrived") for name in sorted(missing_events(implied, accepted))]
    ids, bodies, names = defaultdict(set), defaultdict(set), defaultdict(set)
    for post in posts:
        (name, said), event_id = _read(post), post.headers["webhook-id"]
        ids[name].add(event_id)
        bodies[name].add(post.body)
        names[event_id].add(name)
        if name not in implied:
            problems.append((name, "arrived, and no log holds it"))
        elif said != implied[name]:
            problems.append((name, f"says {said}, and its log {implied[name]}"))
    for name in ids:
        if len(ids[name]) > 1:
            problems.append((name, f"came with {len(ids[name])} ids"))
        if len(bodies[name]) > 1:
            problems.append((name, f"came with {len(bodies[name])} bodies: {sorted(bodies[name])}"))
        if any(len(names[each]) > 1 for each in ids[name]):
            problems.append((name, "shares its id with another event"))
    return [f"webhook {' '.join(map(str, name))}: {text}" for name, text in dict.fromkeys(problems)]


def _events_in(entries, kinds):
    return ((kinds[kind], fields) for kind, _, *fields in map(msgpack.unpackb, entries))


def _of_match(code, entries):
    started = False
    for event in _events_in(entries, checker.EVENTS):
        match event:
            case "created", [_, _, _, settings, *_] if settings[PUBLIC]:
                yield ("match.opened", code), None
            case "started", _:
                started = True
            case "finished", [_, standings, *_] if started:
                yield ("match.finished", code), checker.stored_standings(standings)


def _of_tournament(code, entries):
    results, winner = {}, None
    for event in _events_in(entries, tournament_checker.EVENTS):
        match event:
            case "heat_ended", [match, order, *_]:
                results[match], winner = order, order[:1]
            case "round_ended", [number, *_]:
                yield ("tournament.round_finished", code, number), results
                results = {}
            case "finished", _:
                yield ("tournament.finished", code), winner


def _read(post):
    """The name of a post's event, and what it says, in the form of `implied_events`."""
    event = post.json
    kind, data = event["type"], event["data"]
    match kind:
        case "match.finished":
            return (kind, data["match"]), checker.told_standings(data["standings"])
        case "tournament.round_finished":
            heats = (heat for heat in data["heats"] if heat["match"])
            results = {heat["match"]: [x["player"] for x in heat["players"]] for heat in heats}
            return (kind, data["tournament"], data["round"]), results
        case "tournament.finished":
            first = [row["player"] for row in data["standings"] if row["place"] == 1]
            return (kind, data["tournament"]), first
    return (kind, data.get("match")), None
