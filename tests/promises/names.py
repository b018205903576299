"""All that programs can rely on, a fact a line, read from the code and from a running server."""

import asyncio
import inspect
import json
import tempfile
from pathlib import Path
from urllib.error import HTTPError

import msgspec
import typer

import clients.sdk
import engine
from clients.cli.main import app
from clients.sdk import club_replies
from engine.race.move_rows import MoveRow
from race_server.process import command
from race_server.protocol import Reply
from race_server.protocol.catalogue import request_types
from race_server.support.limits import Limits
from tests.promises.conversation import converse
from tests.support.server import SkippingClock, fetch, running

FILE = Path(__file__).parents[1] / "data" / "promised-names.txt"

PATHS = (
    *("", "play", "replay", "daily", "quick", "leaderboard", "profile", "healthz", "metrics"),
    *("m/K7QM3X", "c/K7QM3X", "s/K7QM3X", "p/someone", "qr.svg?text=x", "readyz"),
    *("party/K7QM3X", "t/K7QM3X", "m/K7QM3X/overlay", "party/K7QM3X/overlay", "t/K7QM3X/overlay"),
    *("api/v1/races", "api/v1/leaderboard", "api/v1/openapi.json"),
)
_OUR_MODULES = ("engine", "clients", "race_server.protocol")
# Programs get these from a client, and never make one.
_HANDED_OUT = (clients.sdk.Club, clients.sdk.Match, clients.sdk.Seat, clients.sdk.Spectator)


def pinned():
    return set(FILE.read_text(encoding="utf-8").splitlines())


async def current():
    lines = {*_python(), *_commands(), *_requests(), *(f"limit {x}" for x in Limits._fields)}
    lines |= {f"column of moves {name}" for name in MoveRow._fields}
    clock = SkippingClock()
    with tempfile.TemporaryDirectory() as folder:
        async with running({"data": Path(folder)}, clock=clock) as server:
            lines |= await converse(server, clock)
            lines |= await asyncio.to_thread(lambda: set(_routes(server.url)))
    return lines


def _python():
    for module in (engine, clients.sdk):
        for name in module.__all__:
            yield from _described(f"python {module.__name__}.{name}", getattr(module, name))
    for name in club_replies.__all__:
        fields = set(getattr(club_replies, name).__struct_fields__) - set(Reply.__struct_fields__)
        yield from (f"python club reply {name}.{field}" for field in fields)


def _described(label, thing):
    yield label
    if inspect.isfunction(thing):
        yield from _parameters(label, thing)
    elif inspect.isclass(thing):
        ours = [x for x in thing.__mro__ if x.__module__.startswith(_OUR_MODULES)]
        for owner in reversed(ours):
            for name in {*vars(owner), *inspect.get_annotations(owner)}:
                if not name.startswith("_") or (name == "__init__" and thing not in _HANDED_OUT):
                    member = getattr(thing, name, None)
                    member = getattr(member, "__func__", member)
                    yield from _described(f"{label}.{name}", inspect.isfunction(member) and member)


def _parameters(label, function):
    parameters = inspect.signature(function).parameters.values()
    required = [
        x.name
        for x in parameters
        if x.default is x.empty and x.kind not in (x.VAR_POSITIONAL, x.VAR_KEYWORD)
    ]
    waits = "async, " * inspect.iscoroutinefunction(function)
    yield f"{label}: {waits}requires ({', '.join(required)})"
    for position, each in enumerate(parameters):
        yield f"{label}: takes {each.name}" + f" at {position}" * (each.kind < each.KEYWORD_ONLY)


def _commands():
    root = typer.main.get_command(app)
    every = {"": root, **root.commands, "serve": typer.main.get_command(command.app)}
    for group, members in root.commands.items():
        every |= {f"{group} {name}": x for name, x in getattr(members, "commands", {}).items()}
    for name, each in every.items():
        label = f"command skippy {name}".strip()
        arguments = [x for x in each.params if x.param_type_name == "argument"]
        # An argument that becomes optional breaks no program that gives it.
        required = sum(x.required for x in each.params)
        counts = range(required, max(required, len(arguments)) + 1)
        yield from (f"{label}: requires {count}" for count in counts)
        yield from (f"{label}: argument {number}" for number, _ in enumerate(arguments, 1))
        for option in each.params:
            if option not in arguments:
                names = (*option.opts, *option.secondary_opts, option.envvar)
                yield from (f"{label}: {flag}" for flag in names if flag)


def _requests():
    for name, shape in request_types().items():
        fields = msgspec.structs.fields(shape)
        required = sorted(field.name for field in fields if field.required)
        yield f"request {name}: requires ({', '.join(required)})"
        yield from (f"request {name}: takes {field.name}" for field in fields)


def _routes(url):
    for path in PATHS:
        try:
            fetch(url + path)
        except HTTPError:
            continue
        yield f"route /{path}"
    for path in json.loads(fetch(f"{url}api/v1/openapi.json"))["paths"]:
        yield f"api {path}"
    for line in fetch(f"{url}metrics").decode().splitlines():
        if line.startswith("# TYPE skippy") and "_created " not in line:
            yield f"metric {line.removeprefix('# TYPE ')}"
