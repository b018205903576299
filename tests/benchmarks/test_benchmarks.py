"""Each suite runs at a tiny scale. What its figures come to is never asserted."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import release, servers
from benchmarks.__main__ import run_suite
from benchmarks.suites import SUITES
from benchmarks.suites.suite import ECHO, OURS, RELEASE, Effort
from tests.benchmarks import steady
from tests.support.needs import need

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks run on Linux")

SHORTEST_GAME = 142
# Every run starts Python anew, so suites share one. The others have tests of their own.
GROUPS = {
    "moves": ("paced", "saturated", "capacity", "quiet", "spectators", "sizes"),
    "browser": ("phone", "board"),
}


def run(*arguments, env=None):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=servers.ROOT, env=env, capture_output=True, text=True)


def tiny_run(folder, *arguments, env=None):
    tiny = "--rounds=1", "--scale=0.001", f"--out={folder}"
    return run("tests.benchmarks.steady", *arguments, *tiny, env=env)


def samples(folder, suite):
    (only_round,) = json.loads((folder / f"{suite}.json").read_text())
    return only_round


@pytest.fixture(scope="module", autouse=True)
def stalls_run(tmp_path_factory):
    """It mostly waits for the server's timers, so it runs beside the other tests."""
    folder = tmp_path_factory.mktemp("stalls")
    need("redis-server", "valkey-server")
    env = os.environ | {"GIT_DIR": str(folder / "absent")}
    with ThreadPoolExecutor() as pool:
        yield folder, pool.submit(tiny_run, folder, "stalls", env=env)


def test_every_suite_is_tried_here():
    tried = [name for group in GROUPS.values() for name in group]
    assert {*tried, "races", "results", "stalls"} == set(SUITES)


@pytest.mark.parametrize("group", GROUPS)
def test_a_tiny_run_gives_our_figure_for_every_row(group, tmp_path):
    if group == "browser":
        need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    done = tiny_run(tmp_path, *GROUPS[group], f"--only={OURS}|{ECHO}")
    assert done.stdout, done.stderr
    assert done.stdout == (tmp_path / "report.md").read_text(encoding="utf-8")
    for name in GROUPS[group]:
        found = samples(tmp_path, name)
        for row in SUITES[name].rows:
            assert row.figure in found[OURS], done.stderr
            assert row.against != ECHO or row.figure in found[ECHO], done.stderr
            assert f"| {row.label} |" in done.stdout


async def test_a_whole_race_counts_the_solvers_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(servers, "node", steady.node)
    await run_suite("races", 1, Effort(scale=0.001), tmp_path / "races.json")
    found = samples(tmp_path, "races")[OURS]
    assert {row.figure for row in SUITES["races"].rows} < set(found)
    assert found["solver_ms"] > 0
    assert found["moves_a_race"] >= 4 * SHORTEST_GAME


def test_a_commit_from_history_is_a_contender_that_runs_its_own_code(tmp_path):
    need("git")
    # A history of its own, so that a shallow clone passes too. Its server leaves a trace, takes
    # its modules from this tree, and waits for a slow Redis.
    old, trace, ours = tmp_path / "old", tmp_path / "trace", servers.ROOT / "race_server"
    (old / "race_server").mkdir(parents=True)
    (old / "race_server" / "__main__.py").touch()
    (old / "race_server" / "__init__.py").write_text(
        f"{(ours / '__init__.py').read_text()}\n__path__ = [{str(ours)!r}]\n"
        f"with open({str(trace)!r}, 'a') as trace: trace.write('ran')\n"
        "from race_server.store.redis import endpoint\nendpoint.TIMEOUT = 20\n"
    )
    for step in ("init", "add .", "-c user.name=Test -c user.email=test@localhost commit -m Old"):
        subprocess.run(["git", *step.split()], cwd=old, check=True, capture_output=True)

    env = os.environ | {"GIT_DIR": str(old / ".git")}
    done = tiny_run(tmp_path, "results", "--release=HEAD", env=env)
    found = samples(tmp_path, "results")
    assert [name for name in found if "results_a_second" in found[name]] == [OURS, RELEASE], (
        done.stderr
    )
    assert trace.read_text() == "ran"

    with pytest.raises(release.MissingCommitError):
        release.unpack("no-such-commit", tmp_path)


def test_the_solver_benchmark_runs():
    done = run("benchmarks.solver", "--deals=1", "--commands=0", "--hints=1", "--bots=0")
    assert "solve, effort 1: won 1 of 1" in done.stdout, done.stderr
    assert "hints: won 1 of 1, 0 looped" in done.stdout


def test_every_case_of_stalls_runs_also_in_a_clone_without_the_release(stalls_run):
    folder, running = stalls_run
    done = running.result()
    assert f"{release.LAST_RELEASE} can't be unpacked" in done.stderr
    failed = [case for case, sample in samples(folder, "stalls").items() if not sample]
    assert not failed, done.stderr
