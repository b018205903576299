"""The operators' docs and the deployment files keep up with the server."""

import re

import typer

from race_server.process.command import app
from tests.support.docs import DOCS
from tests.support.server import ROOT

FLAGS = typer.main.get_command(app).params


def test_every_line_of_the_log_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "race_server").rglob("*.py"))
    logged = re.findall(r'logger\.(?:info|warning)\(\s*"([^"]+)"', source)
    page = (DOCS / "reference" / "server-log.md").read_text("utf-8")
    assert logged and [message for message in logged if f"`{message}`" not in page] == []


def test_the_image_and_compose_set_only_variables_that_the_server_or_caddy_reads():
    text = "".join((ROOT / name).read_text() for name in ("Dockerfile", "docker-compose.yml"))
    caddyfile = (ROOT / "deploy" / "Caddyfile").read_text()
    read = {*(flag.envvar for flag in FLAGS), *re.findall(r"SKIPPY_\w+", caddyfile)}
    assert set() < set(re.findall(r"SKIPPY_\w+", text)) <= read
