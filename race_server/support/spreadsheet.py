"""Writes CSV (RFC 4180) that a spreadsheet opens with every player's name still text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Without it, Excel reads UTF-8 in the system's old encoding.
_BYTE_ORDER_MARK = "\ufeff"
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_BEFORE_A_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@＝＋－＠])")
_NUMBER_OR_TRUTH = re.compile(r"[($€£.]*\d[\d\s.,:/%()e+-]*|true|false", re.IGNORECASE)


def csv_header(columns: Sequence[str]) -> str:
    """The start of a file, which must be saved as UTF-8."""
    return _BYTE_ORDER_MARK + _lines([columns])


def csv_rows(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell. The columns `name` and `result` can hold users' text."""
    guarded = [at for at, column in enumerate(columns) if column in ("name", "result")]

    def safe(row: Sequence[object]) -> list[object]:
        cells = [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]
        for at in guarded:
            cells[at] = as_text(str(cells[at] or ""))
        return cells

    return _lines(map(safe, rows))


def as_text(name: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, or would turn into a value."""
    return f"'{name}" if _NUMBER_OR_TRUTH.fullmatch(name) else _BEFORE_A_FORMULA.sub("'", name)


def _lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
