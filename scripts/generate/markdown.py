"""Reads the code's own descriptions, and lays them out as Markdown."""

import ast
import inspect
import json
import re
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from types import ModuleType
from typing import Any, NamedTuple


class Page(NamedTuple):
    """A page of the reference. `lists` is for the contents, and `source` names where to edit it."""

    file: str
    title: str
    lists: str
    source: str
    blocks: list[str]

    def text(self) -> str:
        notice = f"*Generated from `{self.source}` by `make protocol`. Do not edit this page.*"
        return "\n\n".join([notice, f"# {self.title}", *filter(None, self.blocks)]) + "\n"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns that are empty in every row are left out. With no rows, there is no table."""
    cells = [[one_line(cell).replace("|", "\\|") for cell in row] for row in rows]
    used = [n for n in range(len(headings)) if any(row[n] for row in cells)]
    lines = [headings, ["---"] * len(headings), *cells] if cells else []
    return "\n".join(f"| {' | '.join(line[n] for n in used)} |" for line in lines)


def one_line(text: str) -> str:
    return " ".join(text.split())


def link(heading: str, file: str = "", text: str = "") -> str:
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{text or heading}]({file}#{anchor})"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def value(default: object) -> str:
    """A default as people read it: numbers with commas, and anything else as in JSON."""
    if isinstance(default, Enum):
        default = default.value
    if type(default) in (int, float):
        return f"{default:,}"
    return f"`{default if default and isinstance(default, str) else json.dumps(default)}`"


def bounds(least: float | None, most: float | None) -> str:
    if least is not None and most is not None:
        return f"{least:,} to {most:,}"
    if least is not None:
        return f"{least:,} or more"
    return "" if most is None else f"up to {most:,}"


def paragraphs(described: Any) -> list[str]:
    """The docstring as it is written: not inherited, nor the one that a dataclass makes up."""
    text = inspect.cleandoc(described.__doc__ or "")
    if not text or text.startswith(f"{described.__name__}("):
        sys.exit(f"{described.__module__}.{described.__name__} needs a docstring for the reference")
    return text.split("\n\n")


def field_comments(kind: type) -> dict[str, str]:
    """For each field of a class, the comment above it."""
    source = inspect.getsource(kind)
    return {
        ast.unparse(node.target): _comment_above(source, node.lineno)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.AnnAssign)
    }


def choice_comments(owner: type | ModuleType, choices: Iterable[str]) -> dict[str, str]:
    """For each choice of a `Literal` that is written one to a line, the comment above it."""
    source = inspect.getsource(owner)
    lines = [line.strip() for line in source.splitlines()]
    return {each: _comment_above(source, lines.index(f'"{each}",') + 1) for each in choices}


def _comment_above(source: str, line_number: int) -> str:
    comment: list[str] = []
    for line in reversed(source.splitlines()[: line_number - 1]):
        if not line.lstrip().startswith("# "):
            break
        comment.insert(0, line.lstrip().removeprefix("# "))
    return " ".join(comment)


def required(descriptions: dict[str, str]) -> dict[str, str]:
    if missing := [name for name, text in descriptions.items() if not text]:
        sys.exit(f"the reference needs a comment above each of: {', '.join(missing)}")
    return descriptions
