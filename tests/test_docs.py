import re

import pytest
import typer

from clients.cli.main import app
from race_server.process import command as serve
from tests.support.docs import PAGES, name_of


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def commands():
    """Each command, by the words that follow `skippy`."""
    top = typer.main.get_command(app).commands
    nested = {
        f"{group} {name}": command
        for group, members in top.items()
        for name, command in getattr(members, "commands", {}).items()
    }
    return {**top, **nested, "serve": typer.main.get_command(serve.app)}


def test_every_command_and_flag_that_is_shown_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    shown = set()
    for command, rest in re.findall(
        r"(?:^|`|\$ )skippy ((?:admin |tournament )?[a-z][a-z-]*)([^`|#\n]*)", text, re.MULTILINE
    ):
        shown |= {(command, flag) for flag in ["", *re.findall(r"--[a-z-]+", rest)]}
    assert len(shown) > 30
    known = commands()
    for command, flag in shown:
        flags = {name for each in known[command].params for name in each.opts + each.secondary_opts}
        assert flag in {"", *flags}, f"skippy {command} {flag}"
