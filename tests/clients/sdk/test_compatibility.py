"""The SDK beside a newer server, and with words that it does not know."""

from unittest.mock import AsyncMock

import pytest
from websockets.asyncio.server import serve

from clients.sdk import Client, Refused, SkippyError
from race_server.protocol import MSGPACK


async def test_what_a_newer_server_adds_is_skipped_or_passed_on(connect, caplog):
    ada = await connect()
    code = await ada.create()
    joined = await ada.request("join", match=code)
    row = {**joined["you"], "kind": "coach", "team": 2}
    answers = {
        "hello": {
            "player": ada.player,
            "token": "t",
            "name": "Ada",
            "now": 0,
            "url": None,
            "place": None,
        },
        "ping": {"now": 0},
        "join": {**joined, "you": row, "origin": {"kind": "heat", "ref": None}},
        "races": {"races": [{"match": code, "title": "Friday"}]},
        "start": {
            "type": "error",
            "code": "muted",
            "message": "not now",
            "key": "hush",
            "values": {},
        },
    }
    rain = {"key": "rained_off", "values": {}, "text": "Rained off"}
    pushes = [
        {"type": "confetti", "match": code, "players": "all"},
        {"type": "news", "match": [1]},
        {"type": "finished", "match": code, "seed": "s", "par": None, "reason": "rain"}
        | {"standings": [{**row, "status": "asleep"}], "started": True, "lopsided": False}
        | {"outcome": {"winners": [], "winning_teams": [], "headline": rain, "reasons": []}},
    ]

    async def newer_server(socket):
        async for data in socket:
            request = MSGPACK.decode(data)
            reply = {"type": "ok", "party": "P", **answers[request["type"]], "id": request["id"]}
            for frame in (reply, *(pushes if request["type"] == "races" else ())):
                await socket.send(MSGPACK.encode(frame))

    async with (
        serve(newer_server, "127.0.0.1", 0, subprotocols=[MSGPACK.subprotocol]) as server,
        Client(f"127.0.0.1:{server.sockets[0].getsockname()[1]}") as client,
    ):
        seat = await client.join(code)
        assert (seat.you.kind, seat.origin["kind"]) == ("coach", "heat")
        assert await client.races() == answers["races"]["races"]
        with pytest.raises(Refused, match="not now") as refused:
            await seat.start()
        assert refused.value.code == "muted"
        assert (seat.phase, seat.reason, seat.you.status) == ("finished", "rain", "asleep")
    assert "could not follow" not in caplog.text


async def test_a_misspelt_setting_is_named_and_a_raw_request_stays_open(connect):
    client = await connect()
    with pytest.raises(Refused, match="'gaol': did you mean 'goal'") as refused:
        await client.create(gaol=26)
    assert refused.value.code == "bad_request"
    seat = await client.join((await client.request("create", goal=26, colour="red"))["match"])
    with pytest.raises(Refused, match="'bots': it takes countdown, time_limit"):
        await seat.configure(goal=52, bots=[1])
    assert (await client.look(seat.code)).settings.goal == 26


async def test_a_record_is_the_same_whatever_version_a_program_still_asks_for(connect):
    client = await connect()
    seat = await client.join(await client.create())
    await seat.end()
    for version in (1, 2):
        page = await client.request("record", match=seat.code, version=version)
        assert page["text"] == await client.record(seat.code)


async def test_a_reply_that_lacks_a_field_says_to_upgrade_the_server(connect, monkeypatch):
    client = await connect()
    code = await client.create()
    looked = await client.request("look", match=code)
    del looked["owner"]
    monkeypatch.setattr(client, "request", AsyncMock(return_value=looked))
    with pytest.raises(SkippyError, match=r"need an upgrade.*owner"):
        await client.look(code)
