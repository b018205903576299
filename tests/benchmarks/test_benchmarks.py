import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from benchmarks import release, report, servers
from benchmarks.stalls.stages import Theatre
from benchmarks.suites import SUITES, sizes
from benchmarks.suites.rooms import PEERS, REDIS, RELEASE
from benchmarks.suites.suite import Target
from tests.support.needs import need

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks run on Linux")
TINY = ("--rounds=1", "--scale=0.002")
# Each contender starts servers, so of those that share their code, only one runs.
SOME = {
    "capacity": "race$",
    "big-race": "two nodes",
    "spectators": "^5,000.*40 moves a second$|broadcast",
    "growth": "^50 rooms, 50 |ten games",
    "nodes": "beside ten|^200|8 nodes",
}


def run(*arguments, **variables):
    command = [sys.executable, "-m", *arguments]
    env = {**os.environ, **variables}
    return subprocess.run(command, cwd=servers.ROOT, env=env, capture_output=True, text=True)


@on_linux
@pytest.mark.parametrize("name", [name for name in SUITES if name not in ("paced", "sizes")])
def test_a_tiny_run_gives_a_figure_for_every_target(name, tmp_path):
    need("redis-server", "valkey-server")
    no_history = {"GIT_DIR": str(tmp_path / "absent")}
    only = [f"--only={SOME[name]}"] if name in SOME else []
    done = run("benchmarks", name, *TINY, *only, "--no-peers", f"--out={tmp_path}", **no_history)
    assert f"{release.LAST_RELEASE} can't be unpacked" in done.stderr
    assert f"### {SUITES[name].title}" in done.stdout, done.stderr
    rounds = json.loads((tmp_path / f"{name}.json").read_text())
    for target in SUITES[name].targets:
        for contender in filter(None, (target.contender, target.against)):
            is_absent = contender in PEERS or "release" in contender
            if not is_absent and re.search(SOME.get(name, ""), contender, re.IGNORECASE):
                assert target.figure in rounds[0][contender], (contender, done.stderr)
    if name == "saturated":
        assert done.returncode == 1, "a target that was not run is not met"
        chart = ElementTree.parse(tmp_path / "performance.svg")
        assert set(rounds[0]) < set(chart.getroot().itertext())


@on_linux
def test_a_commit_from_history_is_a_contender_that_runs_its_own_code(tmp_path):
    need("redis-server", "valkey-server")
    need("git")
    # A history of its own, so that a shallow clone passes too. Its server leaves a trace.
    old, trace = tmp_path / "old", tmp_path / "trace"
    for package in ("engine", "race_server", "clients"):
        shutil.copytree(
            servers.ROOT / package, old / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    with (old / "race_server" / "__init__.py").open("a") as file:
        file.write(f"\nwith open({str(trace)!r}, 'a') as trace: trace.write('ran')\n")
    for step in ("init", "add .", "-c user.name=Test -c user.email=test@localhost commit -m Old"):
        subprocess.run(["git", *step.split()], cwd=old, check=True, capture_output=True)

    command = ("benchmarks", "paced", *TINY, "--only=redis$", f"--out={tmp_path}")
    done = run(*command, "--release=HEAD", GIT_DIR=str(old / ".git"))
    assert f"| Server and Redis µs a move | {REDIS} | {RELEASE} | " in done.stdout, done.stderr
    assert "not run" not in done.stdout
    assert [set(each) for each in json.loads((tmp_path / "paced.json").read_text())] == [
        {REDIS, RELEASE}
    ]
    assert trace.read_text() == "ran"

    refused = run(*command, "--release=unknown", GIT_DIR=str(old / ".git"))
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "unknown can't be unpacked" in refused.stderr


async def test_each_scenario_of_sizes_ends_in_a_record_that_verifies(node):
    """The suite itself starts ten servers."""
    with contextlib.closing(Theatre(node.port, lambda _, least: least)) as theatre:
        for scenario, usual in sizes.USUAL.values():
            stage = await scenario(theatre, usual)
            state = await stage.host.ask("look", match=stage.fields["match"])
            assert state["phase"] == "finished"
            await sizes.verifying_ms(stage)  # raises if the record does not verify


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
