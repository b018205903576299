"""The pages of what a server stores and gives out: events, webhooks and CSV columns."""

import re
from typing import get_args, get_type_hints

from msgspec import inspect as types

from engine.game import Move
from engine.party import events as party
from engine.race import events as race
from engine.race.record.move_rows import MoveRow
from engine.race.upcasts import ALWAYS_WRITTEN
from engine.tournament import events as tournament
from race_server.admin.result_rows import ResultRow
from race_server.protocol.results import Results
from race_server.webhooks import sender
from race_server.webhooks.events import WebhookEvent

from .fields import fields_of, in_words, objects_in
from .markdown import (
    Page,
    choice_comments,
    field_comments,
    link,
    paragraphs,
    required,
    table,
    value,
)
from .protocol_pages import link_to_frame

_EVENTS = """\
A match, a party and a tournament are each a log of events. Every event has the time `at`, in
milliseconds since the epoch, and then the fields listed here. A `seat` is a number, counted from 0
in order of joining and never used twice.

A match's record and `skippy tail` give each event as a map, with its `type` by name. The store has
it as a MessagePack array: the type's number, `at`, and the other fields in this order. An object is
an array of its fields there too. A field marked `?` is left off the end while it has its default.
The exception in the store is `revision` in a match's `created`, which is always there, and last."""

_WEBHOOKS = """\
Each event is a POST of JSON with a `type`, the `timestamp` at which it happened, and `data`.
`data.url` is its page, or null in a container without `SKIPPY_PUBLIC_URL`. No event holds a seed,
and a result waits for the race's spectator delay.
Ignore the types and fields that you don't know."""


def events() -> Page:
    logs: dict[str, dict[str, type]] = {
        "match": dict(race.EVENT_TYPES),
        "party": {kind.__name__: kind for kind in party.EVENT_TYPES},
        "tournament": {kind.__name__: kind for kind in tournament.EVENT_TYPES},
    }
    blocks = [_EVENTS]
    objects: set[type] = set()
    for noun, kinds in logs.items():
        rows = []
        for number, (name, kind) in enumerate(kinds.items()):
            _at, *fields = fields_of(kind)
            objects |= {each for field in fields for each in objects_in(field.type)}
            meaning = _without_python(" ".join(paragraphs(kind)))
            rows.append([str(number), f"`{name}`", ", ".join(map(_event_field, fields)), meaning])
        blocks += [f"## Events of a {noun}", table(["Number", "Type", "Fields", "Meaning"], rows)]
    blocks.append("## Objects")
    for kind in sorted(objects, key=lambda each: each.__name__):
        blocks += [f"### `{kind.__name__}`", _without_python(paragraphs(kind)[0]), _fields(kind)]
    lists = "what the logs of matches, parties and tournaments hold"
    return Page("events.md", "Events", lists, "engine/*/events.py", blocks)


def _event_field(field: types.Field) -> str:
    name = f"`{field.name}`"
    held = next(objects_in(field.type), None)
    return (link(held.__name__, text=name) if held else name) + "?" * (not field.required)


def _fields(kind: type) -> str:
    comments, rows = field_comments(kind), []
    for position, field in enumerate(fields_of(kind)):
        is_optional = not field.required and position >= ALWAYS_WRITTEN.get(kind, 0)
        default = value(field.default) if is_optional else ""
        rows.append(
            [
                f"`{field.name}`" + "?" * is_optional,
                in_words(field.type, lambda each: "move" if each is Move else link(each.__name__)),
                "the defaults" if hasattr(field.default, "_fields") else default,
                _without_python(comments[field.name]),
            ]
        )
    return table(["Field", "Type", "Default", "Meaning"], rows)


def _without_python(text: str) -> str:
    return re.sub(r"\bNone\b", "null", text)


def webhooks() -> Page:
    kinds = get_args(get_type_hints(WebhookEvent)["type"])
    blocks = [_WEBHOOKS]
    for kind, text in required(choice_comments(WebhookEvent, kinds)).items():
        blocks += [f"## `{kind}`", text.replace(" `data` has", "\n\n`data` has")]
    blocks += ["## Delivery", *paragraphs(sender)[1:]]
    lists = "what `--webhook` is sent, and how often it is tried"
    return Page("webhooks.md", "Webhook events", lists, "race_server/webhooks", blocks)


def csv_columns() -> Page:
    blocks = []
    for heading, row in (("Moves", MoveRow), ("All results", ResultRow)):
        columns = [[f"`{name}`", text] for name, text in required(field_comments(row)).items()]
        blocks += [f"## {heading}", *paragraphs(row), table(["Column", "Meaning"], columns)]
    standings = f"`skippy results LINK` prints the table of the request {link_to_frame(Results)}."
    blocks += ["## Standings", standings, *paragraphs(Results)[2:]]
    lists = "the columns of `skippy export` and `skippy results`"
    return Page("csv.md", "CSV columns", lists, "move_rows.py and result_rows.py", blocks)
