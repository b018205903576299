import dataclasses
import re
from pathlib import Path

import pytest

from engine.race.events import EVENT_TYPES
from tests.promises.names import pinned

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_command_and_flag_that_is_shown_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    shown = set()
    for command, rest in re.findall(
        r"(?:^|`|\$ )skippy ((?:admin |tournament )?[a-z][a-z-]*)([^`|#\n]*)", text, re.MULTILINE
    ):
        shown |= {(command, flag) for flag in ["", *re.findall(r"--[a-z-]+", rest)]}
    known = pinned()
    assert len(shown) > 30
    for command, flag in shown:
        wanted = f"command skippy {command}: {flag or 'requires'}"
        assert any(line == wanted or line.startswith(f"{wanted} ") for line in known), wanted


def test_the_table_of_events_has_their_stored_order():
    """A reader of the store takes each type's number and each field's position from it."""
    page = (ROOT / "docs" / "log-format.md").read_text("utf-8")
    table = page.partition("\n## Events")[2].partition("\n#")[0]
    listed = [
        (name, ["at", *re.findall(r"`(\w+)`", fields)])
        for names, fields in re.findall(r"^\| (`.*?)\|(.*?)\|", table, re.MULTILINE)
        for name in re.findall(r"\w+", names)
    ]
    assert listed == [
        (name, [field.name for field in dataclasses.fields(event)])
        for name, event in EVENT_TYPES.items()
    ]
