"""Compares what a tournament's entrants were told with its stored log, and with its heats' logs."""

from collections import defaultdict

import msgpack

EVENTS = (
    *("created", "entered", "left", "began", "seeded", "round_drawn", "dealt", "heats_opened"),
    *("heat_ended", "round_ended", "revealed", "paused", "voided", "finished"),
    *("edited", "renamed", "owner_barred", "wait_restarted", "heats_started", "walked_over"),
)


def events_by_kind(entries):
    events = defaultdict(list)
    for kind, _, *fields in map(msgpack.unpackb, entries):
        events[EVENTS[kind]].append(fields)
    return events


def check_tournament(told, entries, matches):
    """`matches` has each match's folded log by its code."""
    events = events_by_kind(entries)
    for kind in ("created", "began", "seeded", "finished"):
        if len(events[kind]) != 1:
            yield f"{kind} {len(events[kind])} times"
    if sorted(player for player, *_ in events["entered"]) != sorted(told.entrants):
        yield "the stored entries are not those that were acknowledged"
    groups = (players for drawn, *_ in events["round_drawn"] for players, *_ in drawn)
    if sorted(sorted(x) for x in groups if len(x) > 1) != sorted(map(sorted, told.heats.values())):
        yield "players were not sent to the heats that were drawn"
    opened = [code for openings, *_ in events["heats_opened"] for _, code, *_ in openings]
    if sorted(opened) != sorted(told.heats):
        yield f"each heat must open once: {list(told.heats)} were played, and {opened} opened"
    if sorted(code for code, *_ in events["heat_ended"]) != sorted(told.heats):
        yield "each heat must end once"
    if len(events["heats_started"]) != len(events["round_drawn"]):
        yield "each round must be started once, for all its heats"
    results = {code: order for code, order, *_ in events["heat_ended"]}
    for code, order in results.items():
        places = {row[0]: row[1] for row in getattr(matches.get(code), "standings", ())}
        if sorted(order) != sorted(places) or order != sorted(order, key=places.get):
            yield f"the bracket's result of {code} is not that match's"
    shown = (heat for heats in getattr(told.state, "rounds", ()) for heat in heats if not heat.bye)
    if {heat.match: heat.order for heat in shown} != results:
        yield "a client was given a bracket that is not the log's"
