"""Finds the project's pages by what they say, so that a test survives a page's move."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def page_with(words):
    """The text of the one written page under docs/ that has these words."""
    written = [page for page in DOCS.rglob("*.md") if page.parent.name != "reference"]
    found = [page for page in written if words in page.read_text("utf-8")]
    assert len(found) == 1, f"{words!r} is in {[name_of(page) for page in found]}"
    return found[0].read_text("utf-8")


def examples_with(words, language):
    """The code blocks of this language that have these words, from the one page that has any."""
    pages = (page.read_text("utf-8") for page in DOCS.rglob("*.md"))
    blocks = (re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL) for text in pages)
    found = list(filter(None, ([block for block in each if words in block] for each in blocks)))
    assert len(found) == 1, f"{len(found)} pages have an example with {words!r}"
    return found[0]
