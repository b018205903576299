"""Collects the key and the English of everything that the server says, from its source."""

import ast
import string
import sys
from collections.abc import Iterator
from pathlib import Path

# Where among the arguments of each of these the key stands. The English follows it.
_KEY_POSITIONS = {"say": 0, "Refusal": 1, "NeedsUpgrade": 1, "TooFast": 1}
# It passes on the key that it is given.
_EXEMPT = Path("engine/refusal.py")


def sentences(root: Path) -> dict[str, str]:
    """Exits if a key has two wordings, or if a sentence's values do not fit its gaps."""
    found: dict[str, str] = {}
    for folder in ("engine", "race_server"):
        for file in sorted((root / folder).rglob("*.py")):
            if file != root / _EXEMPT:
                for line, key, english in _sentences_in(file):
                    if found.setdefault(key, english) != english:
                        sys.exit(f"{file}:{line}: the key {key} already says {found[key]!r}")
    return dict(sorted(found.items()))


def _sentences_in(file: Path) -> Iterator[tuple[int, str, str]]:
    for call in ast.walk(ast.parse(file.read_bytes())):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        if (position := _KEY_POSITIONS.get(call.func.id)) is None:
            continue
        match call.args[position:]:
            case [ast.Constant(str(key)), ast.Constant(str(english))]:
                gaps = {name for _, name, _, _ in string.Formatter().parse(english) if name}
                if gaps != {each.arg for each in call.keywords}:
                    sys.exit(f"{file}:{call.lineno}: the values must be {sorted(gaps)}")
                yield call.lineno, key, english
            case _:
                sys.exit(f"{file}:{call.lineno}: write the key and the English out, as plain text")
