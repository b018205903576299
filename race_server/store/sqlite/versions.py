"""Tells whether this Python's SQLite is safe for several processes that write to one file."""

import sqlite3

_FIXED = (3, 51, 3)
# The older branches that got the fix too.
_BACKPORTS = ((3, 50, 7), (3, 44, 6))


def sharing_risk(version: tuple[int, int, int] = sqlite3.sqlite_version_info) -> str | None:
    """A line for the operator, or None if this version has no known risk."""
    if version >= _FIXED or any(fix[:2] == version[:2] and fix <= version for fix in _BACKPORTS):
        return None
    return (
        f"SQLite {'.'.join(map(str, version))} can, rarely, lose a commit when several processes "
        "write to one file: use one worker, Redis, or SQLite 3.51.3 or later"
    )
