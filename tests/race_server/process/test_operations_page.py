"""`docs/operations.md` and the deployment files keep up with the server."""

import re

import typer

from race_server.process.command import app
from race_server.support.limits import Limits
from race_server.support.metrics import Metrics
from tests.support.server import ROOT

PAGE = (ROOT / "docs" / "operations.md").read_text("utf-8")
FLAGS = typer.main.get_command(app).params


def test_every_limit_is_listed_with_its_default():
    listed = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", PAGE, re.MULTILINE)
    assert dict(listed) == {name: f"{value:,}" for name, value in Limits()._asdict().items()}


def test_each_line_of_the_promise_names_tests_or_faults_that_exist():
    promise = PAGE.partition("\n## The promise")[2].partition("\n#")[0]
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    cells = re.findall(r"\| ([^|\n]+) \|$", promise, re.MULTILINE)
    named = [re.findall(r"`(\w+)`", cell) for cell in cells if cell != "Tested by"]
    assert named and all(named)
    assert [name for names in named for name in names if f"def {name}(" not in source] == []


def test_every_line_of_the_log_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "race_server").rglob("*.py"))
    logged = re.findall(r'logger\.(?:info|warning)\(\s*"([^"]+)"', source)
    assert logged and [message for message in logged if f"`{message}`" not in PAGE] == []


def test_every_flag_is_listed():
    table = PAGE.partition("\n## Settings")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(--[\w-]+)`", table, re.MULTILINE) == [flag.opts[0] for flag in FLAGS]


def test_every_metric_is_listed():
    served = re.findall(r"# TYPE (\w+)(?<!_created) ", Metrics().render().decode())
    assert sorted(re.findall(r"^\| `(skippy_\w+)`", PAGE, re.MULTILINE)) == sorted(served)


def test_the_image_and_compose_set_only_variables_that_the_server_or_caddy_reads():
    text = "".join((ROOT / name).read_text() for name in ("Dockerfile", "docker-compose.yml"))
    caddyfile = (ROOT / "deploy" / "Caddyfile").read_text()
    read = {*(flag.envvar for flag in FLAGS), *re.findall(r"SKIPPY_\w+", caddyfile)}
    assert set() < set(re.findall(r"SKIPPY_\w+", text)) <= read
