"""The SDK beside a newer server, and beside programs written for the first release."""

import pytest
from msgspec import convert
from websockets.asyncio.server import serve

from clients.sdk import ChatLine, Client, Club, Match, Refused, Seat
from clients.sdk.club_replies import Pairing
from race_server.protocol import MSGPACK
from race_server.protocol.replies import Looked


async def test_what_a_newer_server_adds_is_skipped_or_passed_on(connect, caplog):
    ada = await connect()
    code = await ada.create()
    joined = await ada.request("join", match=code)
    row = {**joined["you"], "kind": "coach", "team": 2}
    answers = {
        "hello": {"player": ada.player, "token": "t", "name": "Ada", "now": 0, "url": None},
        "join": {**joined, "you": row, "origin": {"kind": "heat", "ref": None}},
        "races": {"races": [{"match": code, "title": "Friday"}]},
        "start": {"type": "error", "code": "muted", "message": "not now"},
    }
    pushes = [
        {"type": "confetti", "match": code, "players": "all"},
        {"type": "news", "match": [1]},
        {"type": "finished", "match": code, "seed": "s", "par": None, "reason": "rain"}
        | {"standings": [{**row, "status": "asleep"}], "teams": []},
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


async def test_the_first_place_wins_on_a_server_that_names_no_winner(connect):
    client = await connect()
    looked = await client.request("look", match=(await client.join(await client.create())).code)
    rows = [{**looked["players"][0], "place": place, "status": "resigned"} for place in (1, 2)]

    def winners(**state):
        old = convert({**looked, "phase": "finished", "standings": rows, **state}, Looked)
        return [row.place for row in Match(client, old.match, old).winners]

    assert (winners(starts_at=1), winners(starts_at=None)) == ([1], [])


async def test_a_misspelt_setting_is_named_and_a_raw_request_stays_open(connect):
    client = await connect()
    with pytest.raises(Refused, match="'gaol': did you mean 'goal'") as refused:
        await client.create(gaol=26)
    assert refused.value.code == "bad_request"
    seat = await client.join((await client.request("create", goal=26, colour="red"))["match"])
    with pytest.raises(Refused, match="'bots': it takes countdown, time_limit"):
        await seat.configure(goal=52, bots=[1])
    assert (await client.look(seat.code)).settings.goal == 26


async def test_replies_are_values_and_the_released_constructors_work(connect):
    client = await connect()
    assert await client.club.profile() == await Club(client).profile()
    assert len({Pairing("K7QM3X", 20, 3), Pairing("K7QM3X", 20, 3)}) == 1
    seat = await client.join(await client.create())
    assert seat.client is client
    await Seat(client, seat.code).say("hello")
    await seat.until(lambda: seat.chat)
    assert seat.chat == [ChatLine(client.player, "Ada", "hello", seat.chat[0].at)]
