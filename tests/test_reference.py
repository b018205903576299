"""The generator of docs/reference. `make check` sees to it that the pages are current."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from race_server.protocol.catalogue import push_types, request_types
from scripts.generate import __main__ as generate
from scripts.generate.markdown import field_comments, paragraphs, required, table


def test_the_check_refuses_a_changed_page_and_a_stray_one(tmp_path, monkeypatch):
    monkeypatch.setattr(generate, "ROOT", tmp_path)
    monkeypatch.setattr(generate, "generated_files", lambda: {"docs/reference/a.md": "new\n"})
    monkeypatch.setattr(sys, "argv", ["generate", "--check"])
    page = tmp_path / "docs" / "reference" / "a.md"
    page.parent.mkdir(parents=True)
    page.write_text("old\n")
    with pytest.raises(SystemExit, match=r"a\.md is out of date"):
        generate.main()
    page.write_text("new\n")
    generate.main()
    page.with_name("b.md").write_text("written by hand\n")
    with pytest.raises(SystemExit, match=r"b\.md is not generated"):
        generate.main()


def test_each_page_says_that_it_is_generated_and_each_frame_has_one_section():
    texts = [page.text() for page in generate.reference()]
    assert all(text.startswith("*Generated from ") for text in texts)
    lines = "".join(texts).splitlines()
    headings = [f"### `{name}`" for name in request_types()]
    headings += [f"### `{name}` push" for name in push_types()]
    assert [heading for heading in headings if lines.count(heading) != 1] == []


class Row(NamedTuple):
    # A comment that takes
    # two lines.
    described: int
    bare: int


def test_what_has_no_description_is_named():
    comments = field_comments(Row)
    assert comments["described"] == "A comment that takes two lines."
    with pytest.raises(SystemExit, match=r"each of: bare$"):
        required(comments)
    with pytest.raises(SystemExit, match="Event needs a docstring"):
        paragraphs(dataclass(type("Event", (), {})))


def test_a_table_escapes_bars_and_drops_empty_columns():
    assert table(["A", "B"], [["x|y", ""]]) == "| A |\n| --- |\n| x\\|y |"
