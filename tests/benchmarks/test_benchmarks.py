import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from benchmarks import report, servers
from benchmarks.suites import SUITES
from benchmarks.suites.rooms import BOARDGAME, COLYSEUS, PATCHES
from benchmarks.suites.suite import Target
from tests.support.needs import need

PEERS = {BOARDGAME, COLYSEUS, PATCHES}


def run(*arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=servers.ROOT, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks run on Linux")
@pytest.mark.parametrize("name", [name for name in SUITES if name != "paced"])
def test_a_tiny_run_gives_a_figure_for_every_target(name, tmp_path):
    need("redis-server", "valkey-server")
    done = run("benchmarks", name, "--rounds=1", "--scale=0.002", "--no-peers", f"--out={tmp_path}")
    assert f"### {SUITES[name].title}" in done.stdout, done.stderr
    rounds = json.loads((tmp_path / f"{name}.json").read_text())
    for target in SUITES[name].targets:
        assert len(report.values(rounds, target)) == (target.against not in PEERS), target
    if name == "saturated":
        assert done.returncode == 1, "a target that was not run is not met"
        chart = ElementTree.parse(tmp_path / "performance.svg")
        assert set(rounds[0]) < set(chart.getroot().itertext())


def test_the_solver_benchmark_runs():
    done = run("benchmarks.solver", "--deals=1", "--commands=0", "--hints=1", "--bots=0")
    assert "solve, effort 1: won 1 of 1" in done.stdout, done.stderr
    assert "hints: won 1 of 1, 0 looped" in done.stdout


def test_a_comparison_is_the_median_of_the_ratios_within_rounds():
    pairs = [(10, 20), (30, 10), (20, 25)]
    rounds = [{"us": {"rate": ours}, "them": {"rate": theirs}} for ours, theirs in pairs]
    target = Target("rate", "us", "them", ("at least", 1))
    assert report.values(rounds, target) == [0.5, 3, 0.8]
    assert report.verdict(rounds, target) == "**missed**", "though the two medians are equal"
    assert report.verdict(rounds, target._replace(bound=("at most", 1))) == "met"
    assert report.verdict(rounds, target._replace(against="absent")) == "not run"
