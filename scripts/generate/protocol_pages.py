"""The protocol's pages: one for each feature, and one for what they share."""

import inspect
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple, get_args

from msgspec import NODEFAULT, Struct
from msgspec import inspect as types

from engine import refusal
from engine.race.settings import RANGES, Settings
from race_server.protocol.base import Push, Reply, Request
from race_server.protocol.catalogue import push_types, request_types
from race_server.protocol.replies import Error, Ok
from race_server.protocol.requests import WithSettings
from race_server.protocol.state import Time

from .fields import annotations, fields_of, in_words, objects_in
from .markdown import (
    Page,
    bounds,
    choice_comments,
    field_comments,
    link,
    one_line,
    paragraphs,
    required,
    table,
    value,
)

SHARED_PAGE = "protocol.md"
_PACKAGE = "race_server.protocol"
_SOURCE = "race_server/protocol"


class Feature(NamedTuple):
    """A page, and the modules whose frames it has. The first module's docstring introduces it."""

    file: str
    subject: str
    modules: list[str]


FEATURES = (
    Feature(
        "protocol-matches.md",
        "matches",
        ["requests", "pushes", "teams", "reactions", "splits", "results", "sharing"],
    ),
    Feature("protocol-parties.md", "parties", ["party", "deals", "seasons", "reports"]),
    Feature("protocol-tournaments.md", "tournaments", ["tournament"]),
    Feature(
        "protocol-club.md",
        "the club",
        ["club_requests", "challenges", "identity", "recognition", "subscriptions"],
    ),
)

# What a field of this name and type means, wherever it has no description of its own.
_USUAL_MEANINGS = {
    ("player", "text"): "The player's id.",
    ("name", "text"): "The player's name.",
    ("match", "text"): "The match's code.",
    ("party", "text"): "The party's code.",
    ("series", "text"): "The series' code.",
    ("tournament", "text"): "The tournament's code.",
    ("deal", "text"): "The posted deal's id.",
    ("owner", "text"): "The owner's player id.",
    ("day", "text"): "A UTC date.",
    ("cohosts", "list"): "Their player ids.",
    ("place", "integer"): "Counted from 1.",
    ("team", "integer"): "Counted from 1.",
    ("home", "integer"): "Cards on the foundations.",
    ("moves", "integer"): "Card moves and draws, undone ones included.",
    ("goal", "integer"): "Cards home to finish.",
    ("time", "integer"): "Milliseconds from the start to the goal.",
    ("level", "integer"): "The bot's strength.",
    ("total", "integer"): "The length of the whole list.",
    ("n", "integer"): "The number of an action.",
    ("now", "time"): "The server's time.",
    ("too_fast", "boolean"): "The time is too fast for a person.",
    ("provisional", "boolean"): "The rating has not settled yet.",
}

_INTRODUCTION = """\
A client sends requests over one websocket, and each gets one reply. The server also sends pushes,
unasked. Every frame is one map with a `type`. A request has an integer `id` too, which comes back
in its reply: `ok` with the fields that these pages list, or an [error](#errors).

A *time* is milliseconds since the epoch, by the server's clock. A code is six letters and digits,
in any case. Ignore the frames, fields and choices that you don't know, since a later server may add
some. For programs, the [JSON Schema](../protocol.schema.json) has the same frames as
`request.TYPE`, `reply.TYPE`, `push.TYPE` and `error`."""

_CODES = ("`match`", "`party`", "`tournament`")
_TIME = annotations(types.type_info(Time))["description"]


def feature_of(frame: type) -> Feature:
    module = frame.__module__.removeprefix(f"{_PACKAGE}.")
    for feature in FEATURES:
        if module in feature.modules:
            return feature
    sys.exit(f"add {module!r} to one of the FEATURES in scripts/generate/protocol_pages.py")


def link_to_frame(frame: type, from_file: str = "") -> str:
    file = feature_of(frame).file
    return link(_heading(frame), "" if file == from_file else file, f"`{_type_of(frame)}`")


def pages() -> list[Page]:
    frames = sorted([*request_types().values(), *push_types().values()], key=_position)
    homes = _homes_of_objects(frames)
    return [
        _shared_page(frames, _Writer(SHARED_PAGE, homes)),
        *(_feature_page(each, frames, _Writer(each.file, homes)) for each in FEATURES),
    ]


def _position(frame: type) -> tuple[int, int]:
    """Frames come in the order of the source, which keeps related ones together."""
    modules = [f"{_PACKAGE}.{name}" for name in feature_of(frame).modules]
    source = inspect.getsource(sys.modules[frame.__module__])
    return modules.index(frame.__module__), source.index(f"\nclass {frame.__name__}(")


def _type_of(frame: type) -> str:
    if issubclass(frame, Request):
        return frame.type_name()
    assert issubclass(frame, Push)
    return str(frame.__struct_config__.tag)


def _heading(frame: type) -> str:
    return f"`{_type_of(frame)}`" + (" push" if issubclass(frame, Push) else "")


def _parent_reply(reply: type) -> type | None:
    """The reply that it extends, whose fields are then listed only once."""
    parent = reply.__mro__[1]
    return parent if issubclass(parent, Reply) and parent is not Reply else None


def _objects_of(frame: type) -> list[type]:
    found = [each for field in fields_of(frame) for each in objects_in(field.type)]
    if issubclass(frame, Request):
        reply = frame.reply_type()
        found += [*filter(None, [_parent_reply(reply)]), *_objects_of(reply)]
    return found


def _homes_of_objects(frames: Iterable[type]) -> dict[type, str]:
    """An object is described on the page that uses it, or on the shared page if several do."""
    homes = dict.fromkeys(_objects_of(Error), SHARED_PAGE)
    for frame in frames:
        file = feature_of(frame).file
        for each in _objects_of(frame):
            homes[each] = file if homes.get(each, file) == file else SHARED_PAGE
    return homes


class _Writer:
    """Writes the sections of one page."""

    def __init__(self, file: str, homes: dict[type, str]) -> None:
        self._file = file
        self._homes = homes

    def request(self, request: type[Request[Reply]]) -> list[str]:
        settings = WithSettings.__struct_fields__ if issubclass(request, WithSettings) else ()
        rows = [
            [f"`{field.name}`", self._type(field), _default(field), _meaning(field)]
            for field in fields_of(request)
            if field.name not in settings
        ]
        rows.sort(key=lambda row: (row[2] != "required", row[0] not in _CODES))
        fields = table(["Field", "Type", "Default", "Meaning"], rows)
        if len(rows) == 1 and rows[0][0] in _CODES:
            fields = f"It takes the code as {rows[0][0]}."
        summary, *rest = paragraphs(request)
        race_settings = link("race settings", SHARED_PAGE)
        return [
            f"### {_heading(request)}",
            f"{summary} " + "\n\n".join(rest),
            fields,
            f"It takes any of the {race_settings} too." if settings else "",
            *self._reply(request.reply_type()),
        ]

    def push(self, push: type[Push]) -> list[str]:
        summary, *rest = paragraphs(push)
        return [f"### {_heading(push)}", f"{summary} " + "\n\n".join(rest), self.fields(push)]

    def objects(self) -> list[str]:
        own = [each for each, file in self._homes.items() if file == self._file]
        blocks = ["## Objects"]
        for each in sorted(own, key=lambda each: each.__name__):
            blocks += [f"### `{each.__name__}` object", *paragraphs(each), self.fields(each)]
        return blocks

    def fields(self, struct: type, without: Iterable[str] = ()) -> str:
        assert issubclass(struct, Struct)
        left_out = {*without, *(["id"] if issubclass(struct, Reply) else [])}
        rows = [
            [f"`{field.name}`", self._type(field) + _absence(struct, field), _meaning(field)]
            for field in fields_of(struct)
            if field.name not in left_out
        ]
        return table(["Field", "Type", "Meaning"], rows)

    def _reply(self, reply: type[Reply]) -> list[str]:
        if reply is Ok:
            return ["**Reply:** no fields."]
        if reply in self._homes:
            return [f"**Reply:** the fields of {self._link(reply)}."]
        summary = "**Reply:** " + "\n\n".join(paragraphs(reply))
        if parent := _parent_reply(reply):
            own = self.fields(reply, without=[field.name for field in fields_of(parent)])
            more = ", and these:" if own else "."
            return [f"{summary} It has the fields of {self._link(parent)}{more}", own]
        return [summary, self.fields(reply)]

    def _type(self, field: types.Field) -> str:
        return in_words(field.type, self._link)

    def _link(self, struct: type) -> str:
        home = self._homes[struct]
        return link(f"{struct.__name__} object", home * (home != self._file), struct.__name__)


def _meaning(field: types.Field) -> str:
    text = annotations(field.type).get("description", _TIME)
    if text != _TIME:
        return str(text)
    return _USUAL_MEANINGS.get((field.name, in_words(field.type, str).split()[0]), "")


def _default(field: types.Field) -> str:
    if field.required:
        return "required"
    return "optional" if field.default in (NODEFAULT, None, "") else value(field.default)


def _absence(struct: type[Struct], field: types.Field) -> str:
    if field.required:
        return ""
    if field.default is NODEFAULT:
        return "; may be absent"
    return f"; absent if {value(field.default)}" if struct.__struct_config__.omit_defaults else ""


def _overview(frames: list[type], file: str, noun: str, sent: str) -> str:
    rows = []
    for frame in frames:
        summary, *rest = paragraphs(frame)
        if not (rest and rest[0].startswith(f"{sent} ")):
            sys.exit(f'{frame.__name__}: the second paragraph of its docstring must be "{sent} …"')
        who = one_line(rest[0]).removeprefix(f"{sent} ").partition(". ")[0].removesuffix(".")
        rows.append([link_to_frame(frame, file), summary, who])
    return table([noun, "Meaning", sent], rows)


def _feature_page(feature: Feature, frames: list[type], writer: _Writer) -> Page:
    own = [frame for frame in frames if feature_of(frame) is feature]
    requests = [frame for frame in own if issubclass(frame, Request)]
    pushes = [frame for frame in own if issubclass(frame, Push)]
    blocks = [
        f"[The protocol]({SHARED_PAGE}) explains frames, errors and the race settings.",
        *paragraphs(import_module(f"{_PACKAGE}.{feature.modules[0]}"))[1:],
        "## Requests",
        _overview([*requests], feature.file, "Request", "Sent by"),
        *(block for request in requests for block in writer.request(request)),
        "## Pushes",
        _overview([*pushes], feature.file, "Push", "Sent to"),
        *(block for push in pushes for block in writer.push(push)),
        *writer.objects(),
    ]
    lists = f"the requests and pushes of {feature.subject}"
    return Page(feature.file, f"Protocol: {feature.subject}", lists, _SOURCE, blocks)


def _shared_page(frames: list[type], writer: _Writer) -> Page:
    def links(feature: Feature, kind: type) -> str:
        own = (x for x in frames if feature_of(x) is feature and issubclass(x, kind))
        return ", ".join(map(link_to_frame, sorted(own, key=_type_of)))

    index = [
        [f"[{x.subject.capitalize()}]({x.file})", links(x, Request), links(x, Push)]
        for x in FEATURES
    ]
    codes = required(choice_comments(refusal, get_args(refusal.RefusalCode)))
    blocks = [
        _INTRODUCTION,
        table(["Page", "Requests", "Pushes"], index),
        "## Errors",
        *paragraphs(Error),
        "[sentences.json](../sentences.json) lists every key with its English.",
        writer.fields(Error),
        table(["Code", "Meaning"], [[f"`{code}`", text] for code, text in codes.items()]),
        "## Race settings",
        *paragraphs(Settings),
        _race_settings(),
        *writer.objects(),
    ]
    lists = "every request and push, errors, race settings and shared objects"
    return Page(SHARED_PAGE, "The protocol", lists, _SOURCE, blocks)


def _race_settings() -> str:
    meanings = required(field_comments(Settings))
    rows = [
        [
            f"`{field.name}`",
            bounds(*RANGES[field.name]) if field.name in RANGES else in_words(field.type, str),
            value(field.default),
            meanings[field.name],
        ]
        for field in fields_of(Settings)
    ]
    return table(["Setting", "Values", "Default", "Meaning"], rows)
