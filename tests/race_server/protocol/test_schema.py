"""The published schema against a real server, and the protocol's pages against the schema."""

import json
from collections import defaultdict
from pathlib import Path

from jsonschema import Draft202012Validator

from tests.promises.conversation import converse
from tests.support.server import SkippingClock, running
from tests.support.sharing import share_command
from tests.support.wire import Wire

DOCS = Path(__file__).parents[3] / "docs"


def closed(part):
    """Readers must allow unknown fields, but the server should send none."""
    if isinstance(part.get("required"), list):
        part["additionalProperties"] = False
    return part


SCHEMA = json.loads((DOCS / "protocol.schema.json").read_text("utf-8"), object_hook=closed)
FRAMES = {each["$ref"].removeprefix("#/$defs/") for each in SCHEMA["anyOf"]}


async def test_every_frame_of_an_evening_fits_the_schema(tmp_path, monkeypatch):
    sent, send = defaultdict(dict), Wire.send

    async def send_and_note(wire, type, **fields):
        number = await send(wire, type, **fields)
        sent[wire][number] = {"type": type, "id": number, **fields}
        return number

    monkeypatch.setattr(Wire, "send", send_and_note)
    clock = SkippingClock()
    async with running({"data": tmp_path}, clock=clock, share_command=share_command()) as server:
        await converse(server, clock)

    frames = []
    for wire, requests in sent.items():
        frames += [(f"request.{request['type']}", request) for request in requests.values()]
        for frame in wire.frames:
            if frame["type"] == "ok":
                frames.append((f"reply.{requests[frame['id']]['type']}", frame))
            else:
                frames.append(("error" if "id" in frame else f"push.{frame['type']}", frame))

    Draft202012Validator.check_schema(SCHEMA)
    for name, frame in frames:
        Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]}).validate(frame)
    # These two need a slow solver and a store that loses its tail.
    assert FRAMES - {name for name, _ in frames} <= {"push.address", "push.par", "push.resync"}
