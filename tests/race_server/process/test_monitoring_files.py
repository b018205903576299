"""The alert rules and the dashboard are valid, and name only what the server reports."""

import json
import re
import subprocess

from race_server.support.metrics import Metrics
from tests.support.needs import need
from tests.support.server import ROOT

FOLDER = ROOT / "deploy" / "monitoring"


def read(name):
    return (FOLDER / name).read_text("utf-8")


def promtool(*arguments):
    done = subprocess.run([need("promtool"), *arguments], cwd=FOLDER, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_every_metric_that_is_named_exists():
    served = set(re.findall(r"^skippy_\w+", Metrics().render().decode(), re.MULTILINE))
    for name in ("alerts.yml", "alerts.test.yml", "dashboard.json"):
        assert set() < set(re.findall(r"skippy_\w+", read(name))) <= served, name


def test_every_alert_is_tested():
    alerts = set(re.findall(r"alert: (\w+)", read("alerts.yml")))
    assert alerts == set(re.findall(r"- alertname: (\w+)", read("alerts.test.yml")))


def test_promtool_passes_the_rules_and_the_dashboards_queries(tmp_path):
    panels = json.loads(read("dashboard.json"))["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [
        {"record": f"query_{number}", "expr": query.replace("$__rate_interval", "1m")}
        for number, query in enumerate(queries)
    ]
    (tmp_path / "queries.yml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    promtool("check", "rules", "alerts.yml", tmp_path / "queries.yml")
    promtool("test", "rules", "alerts.test.yml")
