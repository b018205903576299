"""The protocol as a JSON Schema, and as TypeScript types for the web client."""

import json
import sys
import textwrap
from typing import Any

import msgspec

from race_server.protocol.catalogue import push_types, request_types
from race_server.protocol.replies import Error

NOTICE = "Generated from race_server/protocol by `make protocol`. Do not edit."

Schema = dict[str, Any]

_REF = "#/$defs/"


def json_schema() -> Schema:
    """A schema for any frame.

    Its `$defs` are `request.TYPE`, `reply.TYPE`, `push.TYPE`, `error`, and the structs within them.
    """
    frames: dict[str, Schema] = {}
    parts: dict[str, Schema] = {}

    def add(name: str, struct: type, **envelope: Schema) -> None:
        whole = msgspec.json.schema(struct)
        frame = whole["$defs"].pop(whole["$ref"].removeprefix(_REF))
        frame["title"] = name
        frame["properties"] = envelope | frame["properties"] | envelope
        frame["required"] = list(dict.fromkeys([*envelope, *frame["required"]]))
        frames[name] = frame
        for title, part in whole["$defs"].items():
            if parts.setdefault(title, part) != part:
                sys.exit(f"two structs in the protocol are named {title}: rename one")

    for kind, request in request_types().items():
        add(f"request.{kind}", request, type={"enum": [kind]}, id={"type": "integer"})
        add(f"reply.{kind}", request.reply_type(), id={"type": "integer"})
    for kind, push in push_types().items():
        add(f"push.{kind}", push)
    add("error", Error)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": "Skippy Race protocol",
        "description": "A later server may add frames, fields and the values of an enum.",
        "anyOf": [{"$ref": _REF + name} for name in frames],
        "$defs": frames | dict(sorted(parts.items())),
    }


def typescript(schema: Schema) -> str:
    """The schema as the global namespace `Protocol`. Requests leave `type` and `id` out."""
    definitions = dict(schema["$defs"])

    def by_type(group: str, without: tuple[str, ...] = ()) -> Schema:
        frames = {}
        for name in [name for name in definitions if name.startswith(f"{group}.")]:
            frame = definitions.pop(name)
            fields = {key: each for key, each in frame["properties"].items() if key not in without}
            frames[name.removeprefix(f"{group}.")] = frame | {"properties": fields}
        return {"properties": frames, "required": list(frames)}

    interfaces = {
        "Requests": by_type("request", without=("type", "id")),
        "Replies": by_type("reply"),
        "Pushes": by_type("push"),
        "Error": definitions.pop("error"),
    } | definitions
    body = "\n".join(
        f"{_comment(each)}interface {name} {_object(each)}\n" for name, each in interfaces.items()
    )
    return f"// {NOTICE}\n\ndeclare namespace Protocol {{\n{textwrap.indent(body, '  ')}}}\n"


def _comment(schema: Schema) -> str:
    text = " ".join(schema.get("description", "").partition("\n\n")[0].split())
    return f"/** {text} */\n" if text else ""


def _object(schema: Schema) -> str:
    fields = "".join(
        f"{_comment(each)}{name}{'' if name in schema['required'] else '?'}: {_type(each)};\n"
        for name, each in schema["properties"].items()
    )
    return f"{{\n{textwrap.indent(fields, '  ')}}}" if fields else "{}"


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": ref}:
            return str(ref).removeprefix(_REF)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options}:
            return " | ".join(map(_type, options))
        case {"properties": _}:
            return _object(schema)
        case {"additionalProperties": dict(values)}:
            return f"Record<string, {_type(values)}>"
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"type": "array"}:
            item = _type(schema.get("items", {}))
            return f"({item})[]" if " | " in item else f"{item}[]"
        case {"type": name}:
            return "number" if name == "integer" else str(name)
    return "unknown"
