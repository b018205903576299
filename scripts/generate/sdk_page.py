"""The page of the Python SDK. Every name on it is promised, so it leaves out the plumbing."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable
from typing import Any

from clients import sdk
from clients.sdk.recognition import Recognition, Recognitions
from race_server.protocol.base import Request

from .markdown import Page, link, listed, paragraphs, table
from .protocol_pages import link_to_frame

_PACKAGE = "clients.sdk"
_CLASSES: tuple[type, ...] = (
    sdk.Client,
    sdk.Link,
    sdk.Match,
    sdk.Seat,
    sdk.Spectator,
    sdk.Parties,
    sdk.Party,
    sdk.Tournaments,
    sdk.Tournament,
    sdk.Club,
    Recognition,
    Recognitions,
    sdk.SkippyError,
    sdk.Refused,
    sdk.Unreachable,
)
# These have no underscore only because other modules of the SDK call them.
_INTERNAL = {"anew", "connection_changed", "pushed"}


def sdk_page() -> Page:
    importable = listed([f"`{name}`" for name in sdk.__all__])
    state = link("MatchState object", "protocol-matches.md", "the protocol's `MatchState`")
    blocks = [
        *paragraphs(sdk),
        "[The guide](../building.md#write-a-player-with-the-sdk) has a complete program. "
        f"You can import {importable} from `clients.sdk`. "
        f"A match's attributes are those of {state}.",
    ]
    for kind in _CLASSES:
        blocks += [f"## `{kind.__name__}`", *_section(kind)]
    return Page("sdk.md", "The Python SDK", "the classes of `clients.sdk`", "clients/sdk", blocks)


def _section(kind: type) -> list[str]:
    """A base class that has a section is linked to. Any other lends its members to this one."""
    parent = next((base for base in kind.__mro__[1:] if base in _CLASSES), object)
    own = [x for x in kind.__mro__ if x not in parent.__mro__ and x.__module__.startswith(_PACKAGE)]
    attributes = list(dict.fromkeys(name for each in own for name in _attributes(each)))
    members = {name: vars(each)[name] for each in own for name in vars(each)}
    rows = [
        _row(name, inspect.getattr_static(kind, name))
        for name, member in members.items()
        if _is_shown(name) and (inspect.isroutine(member) or isinstance(member, property))
    ]
    facts = []
    if parent is not object:
        facts.append(f"It is a kind of {link(f'`{parent.__name__}`')}.")
    if attributes:
        facts.append(f"Attributes: {', '.join(f'`{name}`' for name in attributes)}.")
    constructor = f"Client{_parameters(sdk.Client.__init__)}"
    return [
        f"```text\n{constructor}\n```" if kind is sdk.Client else "",
        *paragraphs(kind),
        " ".join(facts),
        table(["Name", "Meaning", "Sends"], rows),
    ]


def _is_shown(name: str) -> bool:
    return not name.startswith("_") and name not in _INTERNAL


def _nodes(code: Any) -> list[ast.AST]:
    return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(code)))))


def _attributes(kind: type) -> list[str]:
    """Those that the class declares, and those that it assigns to `self`."""
    assigned = [
        node.attr
        for node in _nodes(kind)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]
    inherited = {name for base in kind.__mro__[1:] for name in inspect.get_annotations(base)}
    names = [*inspect.get_annotations(kind), *assigned]
    return [name for name in names if _is_shown(name) and name not in inherited]


def _row(name: str, member: Any) -> list[str]:
    """A method with no docstring is described by the request that it sends."""
    if isinstance(member, property):
        function, shown = member.fget, name
    else:
        function = inspect.unwrap(member)
        name = function.__qualname__ if isinstance(member, staticmethod) else name
        shown = "await " * inspect.iscoroutinefunction(function) + name + _parameters(function)
    requests = _requests_sent(function)
    if function.__doc__ or not requests:
        meaning = " ".join(paragraphs(function))
    else:
        meaning = paragraphs(requests[0])[0]
    return [f"`{shown}`", meaning, ", ".join(map(link_to_frame, requests))]


def _parameters(function: Callable[..., Any]) -> str:
    """The signature without `self` and the annotations."""
    shown = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    text = str(inspect.Signature(shown))
    return text.replace("<built-in function monotonic>", "time.monotonic")


def _requests_sent(function: Any) -> list[type]:
    """The protocol's requests that a coroutine's source names, as `Keep` or `requests.Keep`."""
    if not inspect.iscoroutinefunction(function):
        return []
    names, found = vars(sys.modules[function.__module__]), []
    for node in _nodes(function):
        match node:
            case ast.Name(name):
                found.append(names.get(name))
            case ast.Attribute(ast.Name(module), name):
                found.append(getattr(names.get(module), name, None))
    return [x for x in dict.fromkeys(filter(inspect.isclass, found)) if issubclass(x, Request)]
