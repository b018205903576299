"""Frames that are not what they should be."""

import json

import msgpack
import pytest

from tests.support.wire import JSON, MSGPACK, lobby


@pytest.mark.parametrize("offered", [None, "chat.v9"])
async def test_json_is_spoken_when_nothing_known_is_offered(node, wires, offered):
    wire = await wires(node, codec=offered)
    assert wire.socket.subprotocol is None and wire.player


async def test_a_malformed_frame_is_named_and_the_socket_goes_on(node, wires):
    text, binary = await wires(node, codec=JSON), await wires(node, codec=MSGPACK)
    for wire, frame, cause in [
        (text, "{", "not valid JSON"),
        (text, "[1]", "one map"),
        (text, '{"type": "chat", "id": 1, "text": "\\ud800"}', "not valid JSON"),
        (text, '{"type": "ping"}', "integer id"),
        (text, '{"type": "ping", "id": true}', "integer id"),
        (text, '{"type": "ping", "id": 1e400}', "not valid JSON"),
        (text, "[" * 100_000, "nested"),
        (text, b"{}", "text frames"),
        (binary, "{}", "binary frames"),
        (binary, b"", "not valid msgpack"),
        (binary, b"\xc1", "not valid msgpack"),
        (binary, b"\x91" * 5000, "nested"),
        (binary, b"\xdd\xff\xff\xff\xff", "not valid msgpack"),
        (binary, msgpack.packb({1: 2}), "not valid msgpack"),
    ]:
        await wire.socket.send(frame)
        refusal = await wire.reply(None)
        assert refusal["code"] == "bad_request" and cause in refusal["message"], frame[:40]
    for wire in (text, binary):
        await wire.ok("ping", unknown={"fields": ["are", "ignored"]})


async def test_a_wrong_field_is_named(node, wires):
    ada = await wires(node)
    for type, fields, cause in [
        ("dance", {}, "type"),
        (["move"], {}, "type"),
        ("join", {}, "match"),
        ("move", {"match": "K7QM3X", "n": "1", "moves": []}, "$.n"),
        ("move", {"match": "K7QM3X", "n": 1, "moves": "s-w"}, "$.moves"),
        ("create", {"time_limit": float("nan")}, "time_limit"),
        ("create", {"countdown": float("inf")}, "countdown"),
        ("create", {"goal": msgpack.ExtType(1, b"")}, "goal"),
        ("create", {"undo": "\x1b[2J"}, "undo"),
        ("create", {"bots": [6]}, "bots"),
        ("create", {"seed": " "}, "seed"),
        ("create", {"seed": b"bytes"}, "seed"),
        ("hello", {"name": "\x00\u202e"}, "name"),
        ("hello", {"name": "Ada", "token": "long" * 51}, "token"),
        ("hint", {"board": {"base": []}}, "board"),
    ]:
        message = (await ada.refused("bad_request", type, **fields))["message"]
        assert cause in message and message.isprintable()
    for code in ("ZZZZZZ", "", "../../x", "{match}*"):
        await ada.refused("not_found", "join", match=code)


async def test_hello_comes_first(node, wires):
    wire = await wires(node, None)
    await wire.refused("forbidden", "create")
    await wire.refused("forbidden", "move", match="K7QM3X", n=1, moves=["s-w"])
    await wire.refused("forbidden", "deal")
    assert (await wire.ok("ping"))["now"] > 0


async def test_a_message_can_come_in_fragments(node, wires):
    wire = await wires(node, codec=JSON)
    frame = json.dumps({"type": "ping", "id": 77, "padding": "é" * 20_000})
    await wire.socket.send([frame[:5], frame[5:9000], frame[9000:]])
    assert (await wire.reply(77))["type"] == "ok"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[/", "[/"),
        ("<b>x</b>", "<b>x</b>"),
        ("=1+1", "=1+1"),
        ("\x1b[31mred\nline", "[31mred line"),
        ("👩‍👩‍👧 שלום\u202e", "👩‍👩‍👧 שלום"),
    ],
)
async def test_names_and_chat_stay_text(node, wires, typed, shown):
    ada = await wires(node, typed)
    code = await lobby(ada)
    await ada.ok("chat", match=code, text=typed)
    line = await ada.push("chat")
    assert (line["name"], line["text"]) == (shown, shown)
