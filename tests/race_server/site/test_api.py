"""The HTTP API tells a stranger what the socket would, under the same limits."""

import asyncio
import json
from http.client import IncompleteRead
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import jsonschema
import openapi_spec_validator
import pytest

from engine.race import verify_record
from race_server.protocol.requests import Record
from race_server.support.limits import Limits
from tests.conformance import SEED, WIN
from tests.support.tournaments import sign_up
from tests.support.wire import race, record


async def get(server, path, **headers):
    def ask():
        request = Request(f"{server.url}api/v1{path}", headers=headers)
        try:
            response = build_opener(ProxyHandler({})).open(request, timeout=30)
        except HTTPError as refusal:
            response = refusal
        with response:
            is_json = response.headers["Content-Type"] == "application/json"
            body = response.read().decode()
            return response.status, json.loads(body) if is_json else body, response.headers

    return await asyncio.to_thread(ask)


def timeless(frame):
    return {name: value for name, value in frame.items() if name not in ("id", "now")}


async def test_each_path_answers_as_the_socket_and_as_its_document_says(launch, wires):
    server = await launch(allowed_origins=["https://friend.example"])
    ada, stranger = await wires(server), await wires(server, "Cy")
    done, live = await race(ada, public=True), await race(ada, public=True)
    await ada.ok("chat", match=done, text="hello")
    await ada.play(done, WIN[:3])
    await ada.ok("end", match=done)
    cup, party = await sign_up(ada), (await ada.ok("look", match=done))["party"]
    series, private = (await ada.ok("create", rounds=2))["series"], await race(ada)
    daily = (await ada.ok("create", daily=True, countdown=0))["match"]
    for request in ("join", "start"):
        await ada.ok(request, match=daily)
    for code in (private, daily):
        await ada.ok("resign", match=code)
    _, document, _ = await get(server, "/openapi.json")
    openapi_spec_validator.validate(document)
    asked = [
        ("/races", "races", {}, 200),
        ("/leaderboard", "leaderboard", {}, 200),
        ("/matches/{match}", "look", {"match": live}, 200),
        ("/matches/{match}", "look", {"match": done.lower()}, 200),
        ("/matches/{match}", "look", {"match": "ZZZZZZ"}, 404),
        ("/matches/{match}/record", "record", {"match": done}, 200),
        ("/matches/{match}/record", "record", {"match": live}, 409),
        ("/matches/{match}/review", "review", {"match": done}, 200),
        ("/matches/{match}/review", "review", {"match": live}, 409),
        ("/matches/{match}/result", "result", {"match": done}, 200),
        ("/matches/{match}/splits", "splits", {"match": done}, 200),
        ("/matches/{match}/challenge", "challenge", {"match": done}, 200),
        ("/codes/{code}", "resolve", {"code": cup}, 200),
        ("/daily", "daily", {}, 200),
        ("/archive", "archive", {}, 200),
        ("/players/{player}", "profile", {"player": ada.player}, 200),
        ("/players/{player}", "profile", {"player": "stranger"}, 404),
        ("/players/{player}/history", "history", {"player": ada.player}, 200),
        ("/series/{series}", "series", {"series": series}, 200),
        ("/parties/{party}", "party", {"party": party}, 200),
        ("/tournaments/{tournament}", "tournament", {"tournament": cup}, 200),
        ("/results/{code}", "results", {"code": done}, 200),
        ("/results/{code}", "results", {"code": party}, 200),
    ]
    files = {"/results/{code}.csv", "/matches/{match}/record.jsonl"}
    assert document["paths"].keys() == {path for path, *_ in asked} | files
    for path, request, fields, expected in asked:
        status, body, _ = await get(server, path.format(**fields))
        assert timeless(body) == timeless(await stranger.ask(request, **fields))
        assert status == expected
        described = document["paths"][path]["get"]["responses"][
            "200" if status == 200 else "default"
        ]
        schema = described["content"]["application/json"]["schema"]
        jsonschema.validate(body, schema | {"components": document["components"]})
    for path in ("record.jsonl", "review?player=" + ada.player, "challenge"):
        assert (await get(server, f"/matches/{daily}/{path}"))[0] == 403
    for path in ("/daily", "/archive", f"/players/{ada.player}/history"):
        text = json.dumps((await get(server, path))[1])
        assert private not in text and daily not in text and '"seed": "' not in text
    assert (await get(server, "/daily?day=yesterday"))[0] == 400
    _, body, _ = await get(server, f"/matches/{live}")
    assert (body["party"], body["spectators"]) == (None, 0) and f'"{SEED}"' not in json.dumps(body)
    await get(server, f"/tournaments/{cup}?follow=true")
    state = await ada.ok("party", party=party)
    assert (len(state["members"]), state["guests"]) == (1, [])

    status, body, _ = await get(server, "/leaderboard?limit=1000")
    assert status == 400 and "limit" in body["message"]
    assert (await get(server, "/leaderboard?limit=5&offset=2"))[0] == 200
    for origin, allowed in (("https://friend.example", True), ("https://other.example", False)):
        *_, headers = await get(server, "/races", Origin=origin)
        assert ("Access-Control-Allow-Origin" in headers) == allowed


async def test_a_record_comes_as_one_file_or_visibly_cut_off(launch, wires, monkeypatch):
    monkeypatch.setattr("race_server.runtime.event_log.PAGE_ENTRIES", 2)
    server = await launch(rate_limit=3)
    ada = await wires(await launch())
    code = await race(ada)
    await ada.play(code, WIN[:20])
    await ada.ok("end", match=code)
    status, text, headers = await get(server, f"/matches/{code.lower()}/record.jsonl")
    assert (status, text) == (200, await record(ada, code)) and verify_record(text)
    assert f"skippy-{code}.jsonl" in headers["Content-Disposition"]

    monkeypatch.setattr(
        "race_server.site.api.Record", lambda *_, match: Record("9.1.", match=match)
    )
    with pytest.raises(IncompleteRead):
        await get(server, f"/matches/{code}/record.jsonl")


async def test_wrong_codes_and_rates_are_limited_as_on_the_socket(launch, wires, clock, tmp_path):
    clock.stop()
    server = await launch(limits=Limits(address_wrong_codes=3))
    code = await race(await wires(server))
    guesses = await asyncio.gather(*(get(server, f"/matches/ZZZZZ{x}") for x in "ABCDEF"))
    assert sorted(status for status, *_ in guesses) == [404] * 3 + [429] * 3
    for path in (f"/matches/{code}", f"/matches/{code}/record", f"/results/{code}"):
        status, body, headers = await get(server, path)
        assert status == 429 and 0 < body["retry_after"] <= int(headers["Retry-After"]) * 1000
    await (await wires(server, "Cy")).refused("rate_limited", "look", match=code)

    slow = await launch({"data": tmp_path / "slow"}, rate_limit=1)
    statuses = [
        status for status, *_ in await asyncio.gather(*(get(slow, "/races") for _ in range(12)))
    ]
    assert statuses.count(200) >= 2 and 429 in statuses
