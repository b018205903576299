"""The events that webhooks send. They follow from state, so all nodes agree. None has a seed."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, Literal

import msgspec

from engine.race import Race
from engine.race.delay import over_at
from engine.race.settings import milliseconds
from engine.sentences import Sentence
from engine.tournament import Heat, Tournament, results
from engine.tournament.places import places
from engine.tournament.rounds import round_name
from race_server.matches import views
from race_server.protocol.state import Outcome
from race_server.reports.report_log import Filed, Line


class WebhookEvent(msgspec.Struct, frozen=True):
    """An event is stored while it waits to be sent, so a new field needs a default.

    `path` is its page on the server. It is held back until `due`, when spectators have seen it
    too. Only one that is `public` may go to a chat channel.
    """

    id: str
    type: Literal[
        # A race is public for the first time. It is never sent for a heat. `data` has `match`,
        # `settings` and `host_name`, which may be null.
        "match.opened",
        # A match has ended, even a private one. A lobby that never started counts only if it was
        # public. `data` has `match`, `standings`, `outcome`, `reason`, `started` and any `teams`,
        # as in the `finished` push. It also has `settings`, and a heat's `tournament` or null.
        "match.finished",
        # A round has ended, the final too. If a heat is raced again, its round ends again as a new
        # event. `data` has `tournament`, `title`, `round`, `round_name` and `heats`. Each heat has
        # `match`, which is null for a bye, and `players`, best first, with `player`, `name`,
        # `advanced` and `result`.
        "tournament.round_finished",
        # A tournament has ended, or was called off. If a heat is raced again, it ends again as a
        # new event. `data` has `tournament`, `title`, `cancelled`, `outcome`, and `standings` with
        # `player`, `name`, `place`, `round` and `result`.
        "tournament.finished",
        # Someone has reported a player. Their repeats are not sent. `data` has the reported
        # `player`, their `name`, and their `lines`, each with `at`, `name` and `text`. It also has
        # `match` or null, `at`, `reporter`, `reporter_name` and `reason`.
        "player.reported",
    ]
    at: int
    due: int
    path: str
    public: bool
    data: dict[str, Any]


def of_match(race: Race) -> Iterator[WebhookEvent]:
    """A match's events so far. A heat never counts as public, since its tournament is announced."""
    info = race.info
    if info.imported:
        return
    code, path, is_heat = info.match, f"m/{info.match}", info.policy.is_heat
    public = info.settings.public and not is_heat
    settings = msgspec.to_builtins(views.settings_of(info.settings))
    if public:
        at = race.at if info.phase == "lobby" else info.created_at
        host = race.seat_of(info.host)
        data = {"match": code, "host_name": host and host.who.name, "settings": settings}
        event_id = _id("opened", code, info.created_at)
        yield WebhookEvent(event_id, "match.opened", at, at, path, not info.finish, data)
    if info.finish and (info.started or (info.ever_public and not is_heat)):
        at = over_at(race) if info.started else info.finish.at
        due = at + milliseconds(info.settings.spectator_delay)
        result = msgspec.to_builtins(views.finished(race, at))
        data = {name: x for name, x in result.items() if name not in ("type", "seed", "par")}
        data |= {"settings": settings, "tournament": info.party if is_heat else None}
        event_id = _id("finished", code, info.created_at)
        yield WebhookEvent(event_id, "match.finished", at, due, path, public and info.started, data)


def of_tournament(state: Tournament) -> Iterator[WebhookEvent]:
    """The end of a round whose heats have yet to be revealed, and the finish."""
    terms, path = state.terms, f"t/{state.code}"
    delay = milliseconds(terms.settings.spectator_delay)
    about = {"tournament": state.code, "title": terms.title}
    for number, heats in enumerate(state.rounds[: state.rounds_ended], 1):
        if any(heat.match in state.to_reveal for heat in heats):
            final = heats[0].is_final and bool(state.finish) and not state.cancelled
            data = {**about, "round": number, "heats": [_heat(state, heat) for heat in heats]}
            data["round_name"] = _plain(round_name(state, number, len(heats)))
            # A heat that is raced again has a new number, so the round's next end is a new event.
            event_id = _id("round", state.code, state.created.at, max(x.number for x in heats))
            at, public = state.at, terms.announce and not final
            yield WebhookEvent(
                event_id, "tournament.round_finished", at, at + delay, path, public, data
            )
    if state.finish and (ended := results.outcome(state)):
        at = state.finish.at
        standings = [
            x._asdict() | {"result": _plain(ended.results[x.player])} for x in places(state)
        ]
        data = {**about, "cancelled": state.cancelled, "standings": standings}
        data["outcome"] = msgspec.to_builtins(Outcome.of(ended))
        event_id = _id("tournament", state.code, at)
        due = at + delay + 1  # after its last round
        yield WebhookEvent(event_id, "tournament.finished", at, due, path, terms.announce, data)


def of_filing(filed: Filed, report_number: int) -> WebhookEvent:
    """A report has one event for each reporter. It is for the operator alone, so never public."""
    event_id = _id("reported", filed.player, report_number, filed.reporter, filed.at)
    path = f"m/{filed.match}" if filed.match else f"p/{filed.player}"
    at = filed.at
    return WebhookEvent(event_id, "player.reported", at, at, path, False, report_data(filed))


def report_data(filed: Filed) -> dict[str, Any]:
    return asdict(filed) | {"lines": [line._asdict() for line in filed.lines]}


def filing_in(event: WebhookEvent) -> Filed:
    filed = Filed(**event.data)
    return replace(filed, lines=tuple(Line(**line) for line in event.data["lines"]))


def _heat(state: Tournament, heat: Heat) -> dict[str, Any]:
    order = heat.order or ()
    players = [
        {"player": x, "name": state.entrants[x].name, "advanced": x in heat.advanced}
        | {"result": _plain(results.RESULTS[results.fate_in(state, heat, x)])}
        for x in (*order, *(x for x in heat.players if x not in order))
    ]
    return {"match": heat.match, "players": players}


def _plain(sentence: Sentence) -> dict[str, Any]:
    return {**sentence._asdict(), "values": dict(sentence.values)}


def _id(*parts: str | int) -> str:
    return "msg_" + hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
